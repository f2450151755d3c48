# Lists of patterns, cases, signatures, and the functions like(), source() and comments().
rules:
  - id: each-pattern-has-its-own-places
    pattern: ["$X == $Y", "eq($Y, $X)", "$X\n$Y"]
    where: $X/self::p:Name or $X/value/p:Name
    replace: same($X, $Y)
    tests:
      - {in: "a == 1, 1 == a, eq(1, a), eq(a, 1)", out: "same(a, 1), 1 == a, same(a, 1), eq(a, 1)"}
      - {in: "a\n1\nf(b == 2)", matches: 2}

  - id: the-first-pattern-wins
    pattern: ["f($X, $_)", "f($_, $X)"]
    replace: f($X, $X)
    tests:
      - {in: "f(a, b)", out: "f(a, a)", matches: 1}

  - id: cases-see-each-others-results
    cases:
      - {pattern: $X * 1, replace: $X}
      - {pattern: $X + 0, replace: $X}
      - {pattern: 0 * $_, replace: "0"}
    tests:
      - {in: "(a + 0 * b) * (1 + 0)", out: a}

  - id: like-with-a-capture-between-lists
    pattern: f($$$_, key=$K, $$$_)
    where: "ancestor::p:For[like('for $K in $_: $$$_')]"
    tests:
      - {in: "for k in d:\n    f(1, key=k)\n    f(key=j)", matches: 1}

  - id: like-with-a-let
    match: "p:Assign[following-sibling::*[1][like('return $TARGET')]]"
    let: {TARGET: targets/*}
    tests:
      - {in: "def f():\n    x = 1\n    return x\ndef g():\n    x = 1\n    return y", matches: 1}

  - id: like-reads-code-as-it-would-stand
    match: "p:Call[keywords/*[like('shell=True')]][not(../../following-sibling::*[like('check($$$_)')])]"
    tests:
      - {in: "run(a, shell=True)\nrun(a, shell=False)", matches: 1}
      - {in: "run(a, shell=True)\ncheck()"}

  - id: signature
    pattern: send($$$_)
    signature: (to, /, body, *rest, retries=3, **options)
    where: not($RETRIES/@value = 0)
    replace: post($TO, $BODY, $RETRIES, [$$$REST], dict($$$OPTIONS))
    tests:
      - {in: "send(a, body=b)", out: "post(a, b, 3, [], dict())"}
      - {in: "send(a, b, c, *d, to=e, retries=1, **f)", out: "post(a, b, 1, [c, *d], dict(to=e, **f))"}
      - {in: "send(a, b, retries=0)"}
      - {in: "send(a, b, **f)"}
      - {in: "send(a, *b)"}
      - {in: "send(a, b, body=c)"}
      - {in: "send(to=a, body=b)"}

  - id: source-of-a-name-and-a-node
    pattern: $F($X)
    where: source($F) = 'f' and source() = 'f( 0x10 )' and source($X) = '0x10'
    tests:
      - {in: "f( 0x10 )\nf(0x10)\nf( 16 )", matches: 1}

  - id: comments
    match: "p:stmt[comments() = 'keep']"
    tests:
      - {in: "# keep\n## and why\na()\nb()", matches: 1}
      - {in: "a(1,\n  2)  #keep\nb()", matches: 1}
      - {in: "# keep\n\na('# keep')"}

  - id: conditions-start-from-the-expression-of-a-statement
    pattern: check($X)
    let: {PLAIN: "func/p:Name and $X/self::p:Name", NAME: "concat(func/*/@id, '_', current()/args/*/@id)"}
    where: $PLAIN
    replace: assert $X, "$NAME"
    tests:
      - {in: check(a), out: 'assert a, "check_a"'}
      - {in: check(1)}
