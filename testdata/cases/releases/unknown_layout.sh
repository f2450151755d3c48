# On a patch release with another layout the bytecode runs, unless PLEACH_STRICT forbids it.
first=$(other_python cp3.14.0 'python=3.14.0=*_cp314')
later=$(other_python cp3.14.8 'python=3.14.8=*_cp314')
cat >cycles.py <<'END'
import gc
import weakref


class Node:
    def __init__(self):
        self.links = [self, {"self": (self, lambda: self)}]


def report():
    watched = [weakref.ref(Node()) for _ in range(100_000)]
    gc.collect()
    return sum(ref() is not None for ref in watched)
END
show='import cycles; print(cycles.report())'
for built in first later; do
  pleach build --python "${!built}" cycles.py -o $built --no-sources
  for runs in first later; do
    [[ $(cd $built && "${!runs}" -c "$show") == 0 ]] || fail "built on the $built release and run on the $runs"
    outcome=native
    (cd $built && PLEACH_STRICT=1 "${!runs}" -c "$show" >/dev/null 2>&1) || outcome=refused
    [[ $built == "$runs" && $outcome == native || $built != "$runs" && $outcome == refused ]] || fail "$built on $runs: $outcome"
  done
done
