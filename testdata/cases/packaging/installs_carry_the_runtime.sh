# A wheel and a strict editable install both hold the runtime that a package's modules share, and a wheel only the current one.
. "${BASH_SOURCE[0]%/*}/with_pleachify.bash"
wheel_names
cp project/build/lib.*/shop/libpleach.*.so "$(echo project/build/lib.*)/shop/libpleach.earlier.so"
wheel_names
[[ $(grep -c '^shop/libpleach\..*\.so$' names.txt) == 1 ]] || fail "the wheel holds" $(<names.txt)

for install in "$(echo wheels/*.whl)" '--config-settings editable_mode=strict -e ./project'; do
  pip install --force-reinstall $install 2>said.txt || fail "$(<said.txt)"
  got=$(PLEACH_STRICT=1 python -c 'from shop import cart; print(cart.total(), cart.__spec__.origin[-3:])')
  [[ $got == "1 .so" ]] || fail "$install gives $got"
done
