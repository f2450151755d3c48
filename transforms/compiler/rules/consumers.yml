# Builtins that drain what a comprehension or another builtin has just made.
language: python-core
rules:
  - id: join-generator
    description: str.join starts by making a list of its argument, so this needs no guard.
    pattern: $SEPARATOR.join($GENERATOR)
    where: $SEPARATOR/@type = 'str' and $GENERATOR/self::p:Nested[not(value)]
    build: |
      <copy of=".">
        <args><p:Consume name="list"><func>$builtin("list")</func><value>$GENERATOR</value></p:Consume></args>
      </copy>
    tests:
      - {in: "''.join(x for x in p)", then: "//p:Call/args/p:Consume[@name = 'list']/value/p:Nested"}
      - {in: q.join(x for x in p)}

  - id: consume-generator
    description: >
      The builtin and the generator can run as one loop. The Consume keeps what is called, for when
      that has been patched.
    match: p:Call[@callee = $consumers][count(args/*) = 1][not(keywords/*)][args/p:Nested[not(value)]]
    let: {NAME: "substring-after(@callee, 'builtins.')", BUILTIN: func/*, GENERATOR: args/*}
    build: <p:Consume name="$NAME"><func>$BUILTIN</func><value>$GENERATOR</value></p:Consume>
    tests:
      - {in: "def f(xs): return any(x for x in xs)", then: "//p:Consume[@name = 'any'][func/p:Name]/value/p:Nested"}
      - {in: "def f(xs, any): return any(x for x in xs)"}

  - id: consume-list
    description: >
      Adding or testing an int runs no code and cannot raise, so nobody can tell a list of ints from its
      running total. The comprehension is copied, so one with scopes of its own is left alone.
    priority: 5 # running-total finishes what this starts
    match: p:Call[@callee = $reducers][func/p:Name][count(args/*) = 1][not(keywords/*)][args/p:Nested/value]
    vars: {reducers: [builtins.sum, builtins.any, builtins.all]}
    where: >
      $LIST//p:Call[func/p:Intrinsic/@name = 'list_append']/args/*[2]/@integer
      and not($LIST//p:Nested | $LIST//p:Lambda | $LIST//p:Block | $LIST//p:AsyncFor)
    let: {CALL: ., NAME: "@callee", BUILTIN: func/*, LIST: args/*}
    build: |
      <p:IfExp>
        <test>$unpatched($BUILTIN)</test>
        <body><p:Call inferred="."><func><p:Intrinsic name="reduce"/></func><args>"$NAME"; $LIST</args></p:Call></body>
        <orelse>$CALL</orelse>
      </p:IfExp>
    tests:
      - {in: "def f(p, q): return sum([x in q for x in p if x])", then: "//p:IfExp[body/*/func/p:Intrinsic][orelse/p:Call/args/p:Nested]"}
      - {in: "def f(p, q): return sum([x for x in p])"}
      - {in: "def f(p, q): return any([x < q for x in p])"}
      - {in: "def f(p, q): return sum([1 for x in p], q)"}
      - {in: "def f(p, q): return sum([1 for x in p if (lambda: x)])"}

  - id: running-total
    description: The copy starts from what the builtin gives for no items, and keeps a total where it appended.
    pattern: $reduce($NAME, $LOOP)
    let:
      START: $LOOP/body/*[1]
      STEP: $LOOP//p:Expr[value/*/func/p:Intrinsic/@name = 'list_append']
      RESULT: $LOOP/value/*
      INITIAL: lookup($initial, $NAME/@value)
    vars: {initial: {builtins.sum: 0, builtins.any: "False", builtins.all: "True"}}
    fresh: VAR_TOTAL
    each:
      START:
        rules: [{match: "*", replace: $VAR_TOTAL = $INITIAL}]
      STEP:
        rules:
          - {pattern: "$list_append($_, $X)", where: $NAME/@value = 'builtins.sum', replace: $VAR_TOTAL = $VAR_TOTAL + $X}
          - {pattern: "$list_append($_, $X)", where: $NAME/@value = 'builtins.any', replace: "if $X: $VAR_TOTAL = True"}
          - {pattern: "$list_append($_, $X)", where: $NAME/@value = 'builtins.all', replace: "if not $X: $VAR_TOTAL = False"}
      RESULT:
        rules: [{match: "*", replace: $VAR_TOTAL}]
    build: <copy of="$LOOP" inferred="."/>
    tests:
      - in: "def f(p, q): return all([x in q for x in p])"
        after: consume-list
        then:
          - //p:IfExp/body/p:Nested[value/p:Variable][body/*[1]/value/*/@value = 'True']/body/p:For/body/p:If
          - count(//p:Intrinsic[@name = 'list_append']) = 1
      - in: "def f(p, q): return all([x for x in p])"
        after: consume-list

  - id: list-of-sorted
    description: >
      sorted() gives a new list that nothing else holds, so a copy of it serves no purpose. Both names are
      checked before the arguments are evaluated, since those could patch either.
    pattern: $LIST($CALL)
    where: "@callee = 'builtins.list' and $CALL/@callee = 'builtins.sorted' and $LIST/self::p:Name and $SORTED"
    let: {SORTED: $CALL/func/p:Name}
    fresh: [COPY, ORIGINAL, ITEMS]
    replace: |
      $block($COPY := $LIST,
             $ORIGINAL := $unpatched($LIST) and $unpatched($SORTED),
             $ITEMS := $CALL,
             $ITEMS if $ORIGINAL else $COPY($ITEMS))
    tests:
      - in: x = list(sorted(xs, key=len))
        then: //p:Block[body/*/value/p:Call/func/*/@id = 'sorted']/value/p:IfExp/body/p:Temp
      - in: x = tuple(sorted(xs))
      - in: x = list(reversed(xs))
      - in: "def f(sorted): return list(sorted(xs))"
