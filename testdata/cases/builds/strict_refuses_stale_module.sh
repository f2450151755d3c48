# A reload follows an edit, and PLEACH_STRICT refuses a module that would run as source.
echo 'def rate(): return 5' >tax.py
pleach build --python "$PYTHON" tax.py
got=$(python -B -c '
import importlib, os, pathlib, tax
first = tax.rate(), os.path.basename(tax.__file__)
pathlib.Path("tax.py").write_text("def rate(): return 6\n")
print(*first, importlib.reload(tax).rate())')
[[ $got == "5 tax.py 6" ]] || fail "got $got"
if PLEACH_STRICT=1 python -c 'import tax' 2>said.txt; then fail "a stale module was imported"; fi
grep -q 'ImportError.*tax.*source has changed' said.txt || fail "$(<said.txt)"
