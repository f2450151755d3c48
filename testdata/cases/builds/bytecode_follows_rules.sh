# The bytecode is that of the module after --rules, at the positions of the source.
cat >rules.yml <<'END'
rules:
  - id: both-ways
    pattern: pick($A, $B)
    replace: '[(lambda: $A)(), (lambda: $B)(), 0x10, 2.5j, b"\xff", f"{$A!r:>3}", ...]'
END
cat >picked.py <<'END'
import sys


def run(x, *, y=None):
    return pick(x,
                1 // x)


class Holder:
    values = pick(1, 2)


def report(tracer):
    sys.settrace(tracer)
    try:
        print(run(1), Holder.values[:2])
        run(0)
    except ZeroDivisionError as error:
        print(error.__traceback__.tb_next.tb_next.tb_lineno)
END
pleach build --python "$PYTHON" --rules rules.yml picked.py
want="[1, 1, 16, 2.5j, b'\\xff', '  1', Ellipsis] [1, 2]"$'\n6'
for tracer in None 'lambda *event: None'; do
  got=$(PLEACH_STRICT=1 python -c "import picked; picked.report($tracer)")
  [[ $got == "$want" ]] || fail "with the tracer $tracer: $got"
done
