# How the printer lays out what rules change. Each rule is tested alone.
rules:
  - id: drop-argument
    match: p:Call/args/p:Name[@id = 'x'] | p:Tuple/elts/p:Name[@id = 'x'] | p:BoolOp/values/p:Name[@id = 'x']
    replace: ""
    tests:
      - {in: "f(x); f( a,x ); f(x, b); f(a, x, b)", out: "f(); f( a ); f(b); f(a, b)"}
      - {in: "a, x\n(x, b)\nc[x, d]", out: "a,\n(b,)\nc[d,]"}
      - {in: "f(\n    a,  # a\n    x,\n    b,  # b\n)", out: "f(\n    a,  # a\n    b,  # b\n)"}
      - {in: "f(\n    a,  # a\n    # above\n    x,  # x\n)", out: "f(\n    a,  # a\n    # above\n    # x\n)"}
      - {in: "f(\n    x,\n    # above b\n    b\n)", out: "f(\n    # above b\n    b\n)"}
      - {in: "f(\n    x,\n)", out: "f()"}
      - {in: "f(x,\n  b)", out: "f(b)"}
      - {in: "f(a,\n  x, b)", out: "f(a,\n  b)"}
      - {in: "f(a,  # a\n  x)", out: "f(a  # a\n  )"}
      - {in: "if (a and\n    x and\n    b): pass", out: "if (a and\n    b): pass"}
      - {in: "y = x or b", out: "y = b"}

  - id: add-argument
    pattern: f($$$A)
    replace: f($$$A, k=1)
    tests:
      - {in: "f()\nf( a )", out: "f(k=1)\nf( a, k=1 )"}
      - {in: "f(\n  a,  # a\n)", out: "f(\n  a,  # a\n  k=1,\n)"}
      - {in: "f(\n  a\n)", out: "f(\n  a,\n  k=1\n)"}
      - {in: "f(\n  a, b\n)", out: "f(\n  a, b, k=1\n)"}
      - {in: "f(j=2, *a)", out: "f(j=2, *a, k=1)"}

  - id: swap-arguments
    pattern: f($A, $B)
    replace: f($B, $A)
    tests:
      - {in: "f(\n    a,  # a\n    # above b\n    b,  # b\n)", out: "f(\n    # above b\n    b,  # b\n    a,  # a\n)"}

  - id: other-brackets
    pattern: dict(a=$A, b=$B)
    replace: "{'a': $A, 'b': $B}"
    tests:
      - {in: "d = dict(\n    a=1,  # a\n    b=2,\n)", out: "d = {\n    'a': 1,  # a\n    'b': 2,\n}"}
      - {in: "d = dict(a=1, b='x')", out: "d = {'a': 1, 'b': 'x'}"}

  - id: inner-brackets
    pattern: set([$$$A])
    replace: "{$$$A}"
    tests:
      - {in: "s = set([\n    a,  # a\n    b,\n])", out: "s = {\n    a,  # a\n    b,\n}"}

  - id: generator
    pattern: any([$E for $X in $I])
    replace: any($E for $X in $I)
    tests:
      - {in: "any([\n    x  # x\n    for x in y\n])", out: "any(\n    x  # x\n    for x in y\n)"}

  - id: unwrap
    pattern: id($A)
    replace: $A
    tests:
      - {in: "x = id(a +\n  b + c)", out: "x = (a +\n  b + c)"}
      - {in: "x = [id(a +\n  b)]", out: "x = [a +\n  b]"}
      - {in: "x = id('a'\n  'b')", out: "x = ('a'\n  'b')"}
      - {in: "x = id(\n    f(\n        a,\n    )\n)", out: "x = f(\n    a,\n)"}
      - {in: "if k:\n  x = id(  # why\n    a)  # tail", out: "if k:\n  # why\n  x = a  # tail"}
      - {in: "id(1).real; id(a := b); id((yield)); x = id(lambda: 0)()", out: "(1).real; (a := b); yield; x = (lambda: 0)()"}
      - {in: "with id((a, b)): pass", out: "with ((a, b)): pass"}
      - {in: "f\"{id(lambda: 0)} {id(a)=} {id({1})}\"", out: "f\"{(lambda: 0)} id(a)={a!r} { {1} }\""}

  - id: parentheses-of-the-place
    pattern: $A + $B
    replace: add($A, $B)
    tests:
      - {in: "(a + b) * c", out: "add(a, b) * c"}
      - {in: "if (a + b): pass", out: "if (add(a, b)): pass"}
      - {in: "x = (\n    a + b  # sum\n) * c", out: "x = (\n    add(a, b)  # sum\n) * c"}
      - {in: "x = not(a + b)or(a * b)+c", out: "x = not(add(a, b))or add(a * b, c)"}

  - id: template-spelling
    pattern: f($A)
    replace: g(0xFF, r"\d", 'q', f'{$A}')
    tests:
      - {in: "f(d[\"k\"])", out: "g(0xFF, r\"\\d\", 'q', f'{d[\"k\"]}')"}
      - {in: "f(d['k'])", out: "g(0xFF, r\"\\d\", 'q', f'{d[\"k\"]}')"}

  - id: drop-names
    match: p:alias[@name = 'x'] | p:ClassDef/bases/p:Name[@id = 'object']
    replace: ""
    tests:
      - {in: "from m import a, x, b\nimport x, y", out: "from m import a, b\nimport y"}
      - {in: "from m import (\n    a,\n    x,\n)", out: "from m import (\n    a,\n)"}
      - {in: "class A(object):  # a\n  pass", out: "class A:  # a\n  pass"}

  - id: drop-statement
    pattern: dbg($$$A);
    replace: ""
    tests:
      - {in: "a()\n\n# above\ndbg(1,  # inner\n    2)  # tail\nb()", out: "a()\n\n# above\n# inner\n# tail\nb()"}
      - {in: "if k:\n    # above\n    dbg()\nb()", out: "if k:\n    # above\n    pass\nb()"}
      - {in: "if k: dbg()  # tail", out: "if k: pass  # tail"}
      - {in: "a(); dbg()  # tail\ndbg() ; b()", out: "a()  # tail\nb()"}
      - {in: "if k: a()\nelse:\n    dbg()\nb()", out: "if k: a()\nb()"}

  - id: wrap-statement
    match: p:stmt[value/p:Call/func/p:Name/@id = 'go' or @name = 'go']
    let: {S: .}
    replace: "with m:\n    $S"
    tests:
      - {in: "if k:\n  # above\n  go(\n    a,\n  )  # tail", out: "if k:\n  # above\n  with m:\n    go(\n      a,\n    )  # tail"}
      - {in: "if k: a(); go()  # tail", out: "if k:\n    a()\n    with m:\n        go()  # tail"}
      - in: "a()\n\n@d\ndef go():\n  '''x\n  y'''\n\n  # inner\n  return"
        out: "a()\n\nwith m:\n  @d\n  def go():\n    '''x\n  y'''\n\n    # inner\n    return"

  - id: hoist-block
    match: p:If[test/p:Constant/@value = 'True']
    let: {B: body/*}
    replace: $B
    tests:
      - in: "def f():\n    # above\n    if True:  # why\n        # first\n        a(\n            1)\n\n        b()\n    c()"
        out: "def f():\n    # above\n    # why\n    # first\n    a(\n        1)\n\n    b()\n    c()"
      - {in: "if a:\n  x\nelif True:\n  y", out: "if a:\n  x\nelse:\n  y"}

  - id: promote-elif
    match: p:If[test/p:Constant/@value = 'False']
    let: {B: orelse/*}
    replace: $B
    tests:
      - {in: "if False:\n  x\nelif b:  # b\n  y\nelse:\n  z", out: "if b:  # b\n  y\nelse:\n  z"}

  - id: add-decorator
    pattern: "def f($$$P):\n    $$$B"
    replace: "@new\ndef f($$$P, k=1):\n    $$$B"
    tests:
      - {in: "a\n\n\n# above\ndef f(x):  # tail\n  pass", out: "a\n\n\n# above\n@new\ndef f(x, k=1):  # tail\n  pass"}
      - {in: "@old  # old\ndef f(\n    x,  # x\n): pass", out: "@old  # old\n@new\ndef f(\n    x,  # x\n    k=1,\n): pass"}

  - id: make-async
    pattern: "def f($$$P):\n    $$$B"
    replace: "async def f($$$P):\n    $$$B"
    tests:
      - {in: "def f(\n    x,  # x\n):  # tail\n  pass", out: "async def f(\n    x,  # x\n):  # tail\n  pass"}

  - id: add-import
    pattern: old()
    replace: m.new()
    imports: [import m]
    tests:
      - {in: "#!/bin/python\n# coding: utf-8\n\nold()", out: "#!/bin/python\n# coding: utf-8\n\nimport m\nm.new()"}
      - {in: "import a  # a\n\n# above\nold()", out: "import a  # a\nimport m\n\n# above\nm.new()"}
      - {in: "import a; old()", out: "import a\nimport m\nm.new()"}

  - id: template-comments
    pattern: old($A)
    replace: "# above\nnew($A)  # noqa"
    tests:
      - {in: "if k:\n  x = [old(1), old(2)]  # tail", out: "if k:\n  # above\n  x = [new(1), new(2)]  # tail  # noqa"}
      - {in: "# above\nold(1)  # noqa", out: "# above\nnew(1)  # noqa"}

  - id: comment-on-a-capture
    match: p:Import
    let: {S: .}
    replace: "try:  # optional\n    $S  # noqa\nexcept ImportError:\n    # fine\n    pass"
    tests:
      - {in: "import a", out: "try:  # optional\n    import a  # noqa\nexcept ImportError:\n    # fine\n    pass"}
