# A package that is built into a folder imports from there as extension modules, and finds its data.
mkdir shop
touch shop/__init__.py
echo tea >shop/stock.txt
echo 'from importlib.resources import files; STOCK = files("shop").joinpath("stock.txt").read_text().strip()' >shop/cart.py
pleach build --python "$PYTHON" shop -o out
rm -r shop
got=$(PYTHONPATH=out python -c 'from shop import cart; print(cart.STOCK, cart.__spec__.origin[-3:])')
[[ $got == "tea .so" ]] || fail "got $got"
