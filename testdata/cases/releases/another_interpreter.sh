# A module that one interpreter of a process has loaded runs as bytecode in another.
# Needs Python 3.13
echo 'def total(n): return sum(i * i for i in range(n))' >squares.py
pleach build --python "$PYTHON" squares.py
got=$(python -c '
import _interpreters, squares
print(squares.total(10), flush=True)
failure = _interpreters.exec(_interpreters.create(), "import sys; sys.path.insert(0, \"\"); import squares; print(squares.total(100), flush=True)")
print(squares.total(1000), failure)')
[[ $got == $'285\n328350\n332833500 None' ]] || fail "got $got"
