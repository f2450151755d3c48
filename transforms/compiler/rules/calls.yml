# Calls whose callee is proved.
language: python-core
rules:
  - id: positional-arguments
    description: >
      A keyword has @position only if it is proved which parameter it fills, that the arguments leave no
      gap, and that all of them are pure, so that their order cannot be seen.
    match: p:Call[keywords/*/@position]
    let: {ARGS: args/*, KEYWORDS: keywords/*}
    each:
      KEYWORDS:
        rules:
          - match: "*"
            let: {HERE: count($ARGS | preceding-sibling::*), VALUE: "../*[@position = $HERE]/value/*"}
            replace: $VALUE
    build: <copy of="."><args>$$$ARGS $$$KEYWORDS</args><keywords/></copy>
    tests:
      - in: "def outer(p, q):\n def f(a, b, c): print(a)\n f(1, c=p, b=q)"
        then: //p:Call[args/*[2]/@id = 'q'][args/*[3]/@id = 'p'][not(keywords/*)]
      - in: "def outer(p, q):\n def f(a, b): pass\n f(b=p(), a=q())"
      - in: "def outer(p, q):\n def f(a=1, b=2): pass\n f(b=p)"
      - in: "def outer(p, q):\n def f(*, a): pass\n f(a=p)"
      - in: "def outer(p, q):\n def f(a): pass\n q()\n f(a=p)"
      - in: "def f(a): pass\nf(a=1)"
