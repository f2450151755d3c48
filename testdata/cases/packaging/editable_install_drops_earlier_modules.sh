# In an editable install, a module goes with its source. Installing again removes the extension modules of sources that are gone or excluded.
. "${BASH_SOURCE[0]%/*}/with_pleachify.bash"
echo 'def total(): return 2' | tee project/src/shop/removed.py >project/src/shop/plain.py
pip install -e ./project 2>said.txt || fail "$(<said.txt)"

rm project/src/shop/removed.py
if python -c 'import shop.removed' 2>said.txt; then fail "shop.removed is imported without its source"; fi
grep -q "^ModuleNotFoundError: No module named 'shop.removed'" said.txt || fail "$(<said.txt)"
printf '[tool.pleach]\nexclude = ["shop.plain"]\n' >>project/pyproject.toml
pip install -e ./project 2>said.txt || fail "$(<said.txt)"
got=$(python -c 'from shop import cart, plain; print(cart.__spec__.origin[-3:], plain.__spec__.origin[-3:])')
[[ $got == ".so .py" ]] || fail "cart and plain load from $got"
if python -c 'import shop.removed' 2>/dev/null; then fail "shop.removed is still imported"; fi
