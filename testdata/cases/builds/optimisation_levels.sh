# One build follows -O and -OO, in native code and in bytecode, with or without its source.
cat >levels.py <<'END'
"""The module's docstring."""
import sys


class Limit:
    """The class's docstring."""

    assert not print("checked in a class")

    def check(self, number):
        """The method's docstring."""
        assert number > 0, (lambda: number)()
        try:
            return 1 / number
        except ZeroDivisionError as error:
            return error.__traceback__.tb_lineno, __debug__


for tracer in (None, lambda *event: None):
    sys.settrace(tracer)
    try:
        print(Limit().check(0))
    except AssertionError as error:
        print(repr(error))
print(__doc__, Limit.__doc__, Limit.check.__doc__)
END
each_level() { for level in -B -O -OO; do python -B $level -c 'import levels'; done; }
want=$(each_level)
alike levels.py each_level
rm levels.py
[[ $(PLEACH_STRICT=1 each_level) == "$want" ]] || fail "it differs without the source"
