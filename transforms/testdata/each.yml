# What `each` makes of the items of lists.
rules:
  - id: dict-entries-to-keywords
    pattern: "{$$$ENTRIES}"
    where: not(keys/*[not(@type = 'str')])
    each:
      ENTRIES:
        rules: [{pattern: "$K: $V", let: {NAME: $K/@value}, replace: $NAME=$V}]
    replace: dict($$$ENTRIES)
    tests:
      - {in: "x = {'a': 1, 'b': {'c': 2}}", out: "x = dict(a=1, b=dict(c=2))"}
      - {in: "x = {1: 2}"}

  - id: an-item-that-no-rule-matches-stays
    pattern: f($$$ARGS)
    each:
      ARGS:
        rules:
          - {pattern: None, replace: ""}
          - {pattern: keep($_)}
          - {pattern: $X, replace: str($X)}
    replace: f($$$ARGS)
    tests:
      - {in: "f(a, None, keep(b), *c, d=1)", out: "f(str(a), keep(b), *c, d=1)"}

  - id: one-item-becomes-several
    pattern: pairs($$$ARGS)
    each: {ARGS: {rules: [{pattern: $K=$V, replace: '"$K", $V'}]}}
    replace: flat($$$ARGS)
    tests:
      - {in: "pairs(a=1, b=2)", out: 'flat("a", 1, "b", 2)'}

  - id: keywords-become-statements
    pattern: $OBJECT.update($$$ARGS)
    where: not(args/*)
    each: {ARGS: {rules: [{pattern: $K=$V, replace: $OBJECT.$K = $V}]}}
    replace: |
      $$$ARGS
      $OBJECT.save()
    tests:
      - {in: "row.update(a=1, b=2)", out: "row.a = 1\nrow.b = 2\nrow.save()"}

  - id: an-expression-matches-its-statement
    pattern: "with batch(): $$$BODY"
    each: {BODY: {rules: [{pattern: print($X), where: "count(args/p:Name) = 1", replace: log($X)}]}}
    replace: "with logged(): $$$BODY"
    tests:
      - {in: "with batch():\n    print(a)\n    print(1)\n    x = print(b)", out: "with logged():\n    log(a)\n    print(1)\n    x = print(b)"}

  - id: items-see-their-place-and-their-rule
    pattern: row($KEY, $$$CELLS)
    each:
      CELLS:
        rules:
          - {pattern: $X, where: "@id = $KEY/@id", replace: KEY}
          - {pattern: $X, where: "like('$KEY + $_')", replace: OFFSET}
          - {match: "*[last()]", let: {X: .}, replace: last($X)}
          - {pattern: $X, let: {AT: "count(preceding-sibling::*)"}, replace: "($AT, $X)"}
    replace: row($$$CELLS)
    tests:
      - {in: "row(k, a, k, k + 1, j + 1, z)", out: "row((1, a), KEY, OFFSET, (4, j + 1), last(z))"}

  - id: parameters
    pattern: "def $F($$$PARAMETERS): $$$BODY"
    each: {PARAMETERS: {rules: [{pattern: "$P=[]", replace: $P=None}]}}
    replace: "def $F($$$PARAMETERS): $$$BODY"
    tests:
      - {in: "def f(a, b=[], c=1):\n    pass", out: "def f(a, b=None, c=1):\n    pass"}

  - id: where-they-stand
    match: p:Call[func/*/@id = 'f']
    let: {VALUES: keywords/*/value/*}
    each: {VALUES: {rules: [{pattern: str($X), replace: $X}]}}
    tests:
      - {in: "f(str(a),\n  b = str(b),  # why\n  c=c)", out: "f(str(a),\n  b = b,  # why\n  c=c)"}

  - id: nest
    pattern: compose($$$FUNCTIONS)($X)
    each: {FUNCTIONS: {nest: $X, rules: [{pattern: $F, replace: $F($INNER)}]}}
    replace: $FUNCTIONS
    tests:
      - {in: "compose(a, b.c, d)(x + 1)", out: a(b.c(d(x + 1)))}
      - {in: compose()(x), out: x}

  - id: each-item-has-its-own-fresh-names
    pattern: f($$$ARGS)
    each: {ARGS: {rules: [{pattern: $X, fresh: T, replace: "($T := $X)"}]}}
    replace: g($$$ARGS)
    tests:
      - {in: "f(a, a)", then: "//args/*[1]/target/*/@id != //args/*[2]/target/*/@id"}

  - id: nothing-left-to-join
    pattern: any_of($$$TESTS)
    each: {TESTS: {rules: [{pattern: "False", replace: ""}], join: $LEFT or $RIGHT}}
    replace: $TESTS
    tests:
      - {in: "any_of(a, False, b)", out: a or b}
      - {in: any_of(False)}

  - id: in-a-run
    pattern: |
      begin($NAME)
      $$$BODY
      end()
    where: "not(following-sibling::*[like('abort($NAME)')])"
    let: {LABEL: $NAME/@id}
    each: {BODY: {rules: [{pattern: step($X), replace: 'step($X, "$LABEL")'}]}}
    replace: $$$BODY
    tests:
      - {in: "begin(a)\nstep(1)\nx = 2\nend()\nabort(b)", out: "step(1, \"a\")\nx = 2\nabort(b)"}
      - {in: "begin(a)\nstep(1)\nend()\nabort(a)"}

  - id: subscript-items
    pattern: grid[$FIRST, $$$REST]
    where: not($FIRST/@type = 'str')
    replace: rows[$FIRST][$$$REST]
    tests:
      - {in: "grid[i, j]", out: "rows[i][j]"}
      - {in: "grid[i, j:, k]", out: "rows[i][j:, k]"}
      - {in: "grid[i]", out: "rows[i][()]"}
      - {in: "grid['a']"}

  - id: a-tuple-of-one-stays-one
    pattern: old[$$$ITEMS]
    replace: new[$$$ITEMS]
    tests:
      - {in: "old[i,]\nold[i]\nold[i,  j]\nold[()]", out: "new[i,]\nnew[i]\nnew[i,  j]\nnew[()]"}
