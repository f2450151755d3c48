# What patterns and templates can say in Python. Each rule is tested alone.
rules:
  # ---- Lists that code writes as one

  - id: keyword-anywhere
    pattern: $F($$$A, timeout=$T, $$$B)
    replace: $F($$$A, $$$B, deadline=now() + $T)
    tests:
      - {in: "get(u, timeout=3, verify=v)", out: "get(u, verify=v, deadline=now() + 3)"}
      - {in: "get(timeout=a or b)", out: "get(deadline=now() + (a or b))"}
      - in: get(u, time=3)
  - id: add-keyword
    pattern: open($$$A)
    where: not(keywords/*[@arg = 'encoding'])
    replace: open($$$A, encoding="utf-8")
    tests:
      - {in: "open(p, *rest, mode=m)", out: 'open(p, *rest, mode=m, encoding="utf-8")'}
      - {in: "open(\n    p,  # path\n)", out: "open(\n    p,  # path\n    encoding=\"utf-8\",\n)"}
      - in: open(p, encoding=e)
  - id: keyword-name
    pattern: f($K=$V)
    replace: f(**{"$K":$V})
    tests:
      - {in: f(a=1), out: 'f(**{"a": 1})'}
      - in: f(**a)
  - id: last-argument
    pattern: f($$$_, $LAST)
    where: $LAST/@type = 'int'
    replace: g($LAST)
    tests:
      - {in: "f(a, b, 3)", out: g(3)}
      - in: f(3, a)
      - in: f()
  - id: keywords-to-dict
    pattern: dict($$$ENTRIES)
    where: not(args/*)
    replace: "{$$$ENTRIES}"
    tests:
      - {in: "dict(a=1, **b)", out: '{"a": 1, **b}'}
      - {in: "dict()", out: "{}"}
  - id: dict-entry
    pattern: '{$$$A, "old": $V, $$$B}'
    replace: '{$$$A, "new": $V, $$$B}'
    tests:
      - {in: "x = {1: 2, 'old': 3, **c}", out: "x = {1: 2, \"new\": 3, **c}"}
      - in: "x = {1: 'old'}"
  - id: any-dict
    pattern: "f({$$$ENTRIES})"
    replace: "f({$$$ENTRIES}, 1)"
    tests:
      - {in: "f({a: b})", out: "f({a: b}, 1)"}
      - {in: "f({})", out: "f({}, 1)"}
      - in: "f({a, b})"
  - id: list-to-set
    pattern: set([$$$MEMBERS])
    replace: "{$$$MEMBERS}"
    tests:
      - {in: "set([a, b])", out: "{a, b}"}
      - {in: "set([])", out: "{*()}"}
  - id: add-parameter
    pattern: "def $F(self, $$$P): $$$BODY"
    replace: "def $F(self, context, $$$P): $$$BODY"
    tests:
      - in: "@d\ndef f(self, a: int = 1, *b, c, **d):\n    # why\n    return a"
        out: "@d\ndef f(self, context, a: int = 1, *b, c, **d):\n    # why\n    return a"
      - {in: "def f(self) -> int: pass", out: "def f(self, context) -> int: pass"}
      - {in: "def f[T](self): pass", out: "def f[T](self, context): pass"}
      - in: "def f(cls): pass"
      - in: "async def f(self): pass"
  - id: stated-return-type
    pattern: "def $F($$$P) -> None: $$$BODY"
    replace: "def $F($$$P): $$$BODY"
    tests:
      - {in: "def f(a) -> None: pass", out: "def f(a): pass"}
      - in: "def f(a): pass"
  - id: needless-lambda
    pattern: "lambda $X: $F($X)"
    replace: $F
    tests:
      - {in: "key = lambda a: len(a)", out: key = len}
      - in: "key = lambda a: len(b)"
      - in: "key = lambda a=1: len(a)"
  - id: lambda-to-def
    pattern: "$F = lambda $$$P: $E"
    where: $F/self::p:Name
    replace: "def $F($$$P):\n    return $E"
    tests:
      - {in: "f = lambda a, b=2: a + b", out: "def f(a, b=2):\n    return a + b"}
      - in: "o.f = lambda: 0"
  - id: class-bases
    pattern: "class $C($$$A, Old, $$$B): $$$BODY"
    replace: "class $C($$$A, New, $$$B): $$$BODY"
    tests:
      - {in: "class A(B, Old, metaclass=M):\n    x = 1", out: "class A(B, New, metaclass=M):\n    x = 1"}
      - in: "class A: pass"
  - id: clauses
    pattern: any([$E for $$$CLAUSES])
    replace: any($E for $$$CLAUSES)
    tests:
      - {in: "any([a for b in c if b for a in b])", out: any(a for b in c if b for a in b)}
  - id: operands
    pattern: $$$A and True and $$$B
    replace: $$$A and $$$B
    tests:
      - {in: x = a and True and b, out: x = a and b}
      - {in: x = a and True, out: x = a}
  - id: subscript
    pattern: $X[len($X) - 1]
    replace: $X[-1]
    tests:
      - {in: "a.b[len(a.b) - 1] = c[len(c) - 1]", out: "a.b[-1] = c[-1]"}
      - in: a[len(b) - 1]

  # ---- Names

  - id: attribute-name
    pattern: $O.$NAME
    where: starts-with($NAME, '_x')
    replace: getattr($O, "$NAME")
    tests:
      - {in: a._xy, out: 'getattr(a, "_xy")'}
      - in: a.xy
  - id: string-to-name
    pattern: getattr($O, $S)
    where: $S/@type = 'str'
    let: {NAME: $S/@value}
    replace: $O.$NAME
    tests:
      - {in: "getattr(a + b, 'c')", out: (a + b).c}
  - id: rename-module
    pattern: from old import $$$NAMES
    replace: from new.place import $$$NAMES
    tests:
      - {in: "from old import (\n    a,  # first\n    b as c,\n)", out: "from new.place import (\n    a,  # first\n    b as c,\n)"}
      - in: from .old import a
  - id: any-import
    pattern: import $M as $N
    where: $M = 'numpy.linalg'
    replace: import $M
    tests:
      - {in: import numpy.linalg as la, out: import numpy.linalg}
      - in: import numpy.linalg
  - id: dotted-module
    pattern: from $M import $N
    replace: import vendor.$M.$N as $N
    tests:
      - {in: from a.b import c, out: import vendor.a.b.c as c}
  - id: alias
    match: p:Import/names/p:alias[@name = 'numpy'][not(@asname)]
    replace: numpy as np
    tests:
      - {in: "import os, numpy", out: "import os, numpy as np"}
  - id: fresh-name
    pattern: $A, $B = $B, $A
    fresh: [T]
    replace: "$T = $A\n$A = $B\n$B = $T"
    tests:
      - {in: "a, b.c = b.c, a", matches: 1}
  - id: target-context
    pattern: old
    replace: self.new
    tests:
      - {in: "old, *old = old; del old\nfor old in x: pass", out: "self.new, *self.new = self.new; del self.new\nfor self.new in x: pass"}

  # ---- Clauses

  - id: handler
    pattern: "except: $$$BODY"
    replace: "except Exception: $$$BODY"
    tests:
      - {in: "try:\n    a\nexcept:\n    b  # c", out: "try:\n    a\nexcept Exception:\n    b  # c"}
      - in: "try: a\nexcept E: b"
  - id: decorator
    pattern: "@retry($N)"
    replace: "@logged\n@retry(times=$N)"
    tests:
      - {in: "@a\n@retry(3)\ndef f(): retry(2)", out: "@a\n@logged\n@retry(times=3)\ndef f(): retry(2)"}
  - id: delete-decorator
    pattern: "@flaky"
    replace: ""
    tests:
      - {in: "@flaky\nclass A: flaky", out: "class A: flaky"}
  - id: with-target
    pattern: "  closing($X) as $N"
    replace: "  $X as $N"
    tests:
      - {in: "with a, closing(b) as c: d", out: "with a, b as c: d"}
  - id: operator
    match: p:Compare[comparators/p:Constant/@type = 'NoneType']/ops/p:Eq
    replace: is
    tests:
      - {in: a == None, out: a is None}
  - id: keyword
    match: p:keyword[@arg = 'colour']
    let: {V: value/*}
    replace: color=$V
    tests:
      - {in: "f(a, colour=1, b=2)", out: "f(a, color=1, b=2)"}
  - id: keyword-pattern
    pattern: "**$X"
    replace: "**dict($X)"
    tests:
      - {in: "f(a, **b)", out: "f(a, **dict(b))"}
  - id: with-item
    pattern: "with lock: $$$BODY"
    replace: "with lock, timer(): $$$BODY"
    tests:
      - {in: "with lock:\n    a()", out: "with lock, timer():\n    a()"}
      - in: "with lock as l: a()"
  - id: try-to-suppress
    pattern: "try: $$$BODY\nexcept $E: pass"
    replace: "with contextlib.suppress($E):\n    $$$BODY"
    imports: import contextlib
    tests:
      - in: "try:\n    a()  # may fail\n    b()\nexcept KeyError:\n    pass"
        out: "import contextlib\nwith contextlib.suppress(KeyError):\n    a()  # may fail\n    b()"
      - in: "try: a()\nexcept KeyError: pass\nfinally: b()"
  - id: collapse-if
    pattern: "if $A:\n    if $B: $$$BODY"
    replace: "if $A and $B:\n    $$$BODY"
    tests:
      - {in: "if a or b:\n    if c:\n        d()\n        e()", out: "if (a or b) and c:\n    d()\n    e()"}
      - in: "if a:\n    if b: c\nelse: d"

  # ---- Statements and runs of them

  - id: delete-call
    pattern: debug($$$A)
    where: count($A) < 3
    replace: ""
    tests:
      - {in: "if a:\n    debug(1)\nb = [debug(), c]", out: "if a:\n    pass\nb = [c]"}
      - in: debug(1, 2, 3)
  - id: expression-to-statement
    pattern: self.assertTrue($X)
    where: not($X/self::p:Constant)
    let: {ARGUMENT: "args/*[1]"}
    replace: assert $ARGUMENT
    tests:
      - {in: self.assertTrue(a), out: assert a}
      - in: x = self.assertTrue(a)
      - in: self.assertTrue(1)
  - id: template-comments
    pattern: old($X)
    replace: "new($X)  # migrated"
    tests:
      - {in: "x = old(1) + old(2)", out: "x = new(1) + new(2)  # migrated"}
  - id: statement-only
    pattern: f($X);
    replace: g($X)
    tests:
      - {in: "f(1)\nx = f(2)", out: "g(1)\nx = f(2)"}
  - id: run
    pattern: "$V = $E\nreturn $V"
    where: $V/self::p:Name
    replace: return $E
    tests:
      - in: "def f():\n    a = 1\n    if a:\n        b = g()\n        return b\n    c = 2\n    return c"
        out: "def f():\n    a = 1\n    if a:\n        return g()\n    return 2"
        matches: 2
      - in: "def f():\n    a = 1\n    return b"
      - in: "def f():\n    o.a = 1\n    return o.a"
  - id: run-with-gap
    pattern: "$F = open($$$A)\n$$$BODY\n$F.close()"
    replace: "with open($$$A) as $F:\n    $$$BODY"
    tests:
      - in: "f = open(p)\n# all of it\ntext = f.read()\nf.close()\ng = open(q)\ng.close()"
        out: "with open(p) as f:\n    # all of it\n    text = f.read()\nwith open(q) as g:\n    pass"
      - in: "f = open(p)\ng.close()"
  - id: run-to-the-end
    pattern: "return $X\n$_\n$$$_"
    replace: return $X
    tests:
      - {in: "def f():\n    return 1\n    a()\n    b()", out: "def f():\n    return 1"}
      - in: "def f():\n    a()\n    return 1"

  # ---- Imports

  - id: needs-import
    pattern: old()
    replace: Path()
    imports: [from pathlib import Path]
    tests:
      - {in: "from pathlib import Path, PurePath\nold()", out: "from pathlib import Path, PurePath\nPath()"}
      - {in: "#!/bin/python\n# A tool.\n\nold()", out: "#!/bin/python\n# A tool.\n\nfrom pathlib import Path\nPath()"}
      - {in: "from pathlib import Path as P\nold()", out: "from pathlib import Path as P\nfrom pathlib import Path\nPath()"}
      - {in: "old()\nfrom pathlib import Path", out: "from pathlib import Path\nPath()\nfrom pathlib import Path"}
      - in: "def f(): old()\nf()\nfrom pathlib import Path"
        out: "from pathlib import Path\ndef f(): Path()\nf()\nfrom pathlib import Path"
      - {in: "def f(): old()\nfrom pathlib import Path", out: "def f(): Path()\nfrom pathlib import Path"}
      - {in: "def f(Path): pass\nold()", out: "from pathlib import Path\ndef f(Path): pass\nPath()"}

  # ---- Comments that silence a rule

  - id: quiet
    pattern: f($$$_)
    tests:
      - in: "f()  # pleach: ignore[quiet]"
      - in: "f()  # noqa  # pleach: ignore[other, quiet] because"
      - in: "# pleach: ignore\nf()"
      - in: "f(\n    1,\n)  # pleach: ignore[quiet]"
      - {in: "f()  # pleach: ignore[other]", matches: 1}
      - {in: "f()  # pleach: ignore[quiet]\nf()", matches: 1}
      - {in: "f('# pleach: ignore[quiet]')", matches: 1}
      - {in: "f(b'# pleach: ignore[quiet]')", matches: 1}
