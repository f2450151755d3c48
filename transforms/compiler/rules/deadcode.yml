# Code that cannot run, or whose running cannot be seen. Here @pure and @truth hold
# whatever other code patches, so nothing needs a guard.
language: python-core
rules:
  - id: decided-test
    description: A test that has no effect and always comes out the same is that outcome.
    priority: 30 # the rules below look for True and False
    match: test/*[@truth][@pure or self::p:Constant][not(@type = 'bool')]
    let: {OUTCOME: "@truth = 'true'"}
    replace: $OUTCOME
    tests:
      - {in: "def f(p):\n if [p]: g()", then: "//test/p:Constant/@value = 'True'"}
      - {in: "x = p if '' else q", out: x = p if False else q}
      - {in: "def f(p):\n if [p()]: g()"}
      - {in: "def f(p):\n k = 0\n p()\n if k: g()"}
      - {in: "FLAG = False\nif FLAG: g()"}

  - id: dead-else
    description: The other side is never evaluated.
    priority: 20
    pattern: $THEN if True else $_
    replace: $THEN
    tests:
      - {in: x = p if True else q, out: x = p}
      - {in: x = p if q else q}

  - id: dead-then
    description: The other side is never evaluated.
    priority: 20
    pattern: $_ if False else $ELSE
    replace: $ELSE
    tests:
      - {in: x = p if False else q, out: x = q}
      - {in: x = p if q else q}

  - id: dead-branch
    description: >
      Scopes were found before, so the names that the dead code binds stay local, and a
      function that loses its yield stays a generator.
    priority: 10 # a test may have become a constant just now
    cases:
      - {match: "p:If[test/p:Constant/@truth = 'true']", let: {BODY: body/*}, replace: $$$BODY}
      - {match: "(p:If | p:While)[test/p:Constant/@truth = 'false']", let: {ELSE: orelse/*}, replace: $$$ELSE}
    tests:
      - {in: "if 1: p()\nelse: q()", out: p()}
      - {in: "while 0: p()\nelse: q()", out: q()}
      - {in: "while 1: p()"}
      - {in: "if p: q()"}

  - id: dead-expression
    description: A value that is dropped need not be computed, if that has no effect and cannot raise.
    priority: 10
    match: p:Expr[value/*/@pure or value/p:Constant]
    replace: ""
    tests:
      - {in: "def f(p, q):\n [p, q is None]\n return p", then: not(//p:List)}
      - {in: "def f():\n def up(v): return v + 1\n up(1)", then: not(//p:Call)}
      - {in: "def f(p):\n def up(v): return v + 1\n p()\n up(1)"}
      - {in: "def f(p):\n def up(v): return v + 1\n p = 0\n up(1)"}
      - {in: "def f(p, q):\n len('a' if p is q else '')"}
      - {in: "def f(p, q):\n q(lambda: p)\n p"}
      - {in: "def f():\n missing"}
