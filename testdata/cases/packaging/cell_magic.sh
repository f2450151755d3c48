# In IPython, %%pleach compiles a cell, which runs as any other does: in the session's namespace, with its last value shown.
. "${BASH_SOURCE[0]%/*}/with_pleachify.bash"
echo 'rules: [{id: mark, pattern: return "interpreted", replace: return "compiled"}]' >mark.yml
cat >session.py <<'END'
import sys

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

shell = InteractiveShell.instance(colors="nocolor")


def cell(text):
    with capture_output() as shown:
        return shell.run_cell(text, store_history=True), shown


cell("%load_ext pleach")[0].raise_error()
cell("scale = 2")
outcome, _ = cell("""%%pleach
def total(count):
    return sum(scale * n for n in range(count))

for é in range(3):
    last = é
%precision 3
é; total(4)
""")
outcome.raise_error()
assert outcome.result == 12, outcome
assert cell("scale = 3\ntotal(4), last, total.__module__, '__file__' in globals()")[0].result == (18, 2, "__main__", False)
assert "libpleach" in open("/proc/self/maps").read() or sys.platform != "linux"

# A cell may be run again, also with other flags.
how = 'def how():\n    return "interpreted"\nhow()'
assert [cell(f"%%pleach {flags}\n{how}")[0].result for flags in ("", "--rules mark.yml", "")] == ["interpreted", "compiled", "interpreted"]

outcome, shown = cell("%%pleach --annotate\ndef square(x):\n    return x * x\n")
assert outcome.success and "square" in shown.outputs[0].data["text/html"], shown.outputs

outcome, shown = cell("%%pleach\ndef broken():\n    return 1 / 0\nbroken()")
assert isinstance(outcome.error_in_exec, ZeroDivisionError) and "return 1 / 0" in shown.stdout, shown.stdout
for text, words in ("%%pleach\nx = = 1", "cell:2:5: "), ("%%pleach --fast\npass", "unrecognized arguments: --fast"):
    outcome, shown = cell(text)
    assert not outcome.success and words in shown.stderr, shown.stderr
END
IPYTHONDIR=$PWD/settings PLEACH_STRICT=1 python session.py
