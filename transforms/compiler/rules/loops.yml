# Comprehensions are spelt out as loops, inside a Nested that keeps their scope. The
# outermost iterable is evaluated outside that scope, and $outermost() is its iterator.
language: python-sugar
rules:
  - id: comprehension
    description: It starts with an empty collection, and the innermost loop adds to that.
    match: p:ListComp | p:SetComp | p:DictComp
    let: &parts
      WHOLE: .
      EMPTY: .
      ELEMENT: elt/* | key/*
      CLAUSES: generators/*
      OUTERMOST: generators/*[1]/iter/*
      IS_ASYNC: generators/*[1]/@is_async
      # What a traceback points at if adding an element fails
      PLACE: self::*[$minor = 11] | (elt | key | value)/*[$minor > 11]
    fresh: RESULT
    each:
      EMPTY:
        rules:
          - {match: p:ListComp, build: <p:List inferred="."/>}
          - {match: p:DictComp, build: <p:Dict inferred="."/>}
          - {match: p:SetComp, build: <p:Call inferred="."><func><p:Intrinsic name="build_set"/></func></p:Call>}
      ELEMENT:
        rules:
          - match: p:ListComp/elt/p:Starred
            let: {X: value/*}
            build: <at of="$PLACE">$list_extend($RESULT, $X)</at>
          - match: p:ListComp/elt/*
            let: {X: .}
            build: <at of="$PLACE">$list_append($RESULT, $X)</at>
          - match: p:SetComp/elt/p:Starred
            let: {X: value/*}
            build: <at of="$PLACE">$set_update($RESULT, $X)</at>
          - match: p:SetComp/elt/*
            let: {X: .}
            build: <at of="$PLACE">$set_add($RESULT, $X)</at>
          - match: key/*[../../value]
            let: {KEY: ., VALUE: ../../value/*}
            build: <at of="$PLACE">$dict_add($RESULT, $KEY, $VALUE)</at>
          - match: key/*
            let: {X: .}
            build: <at of="$PLACE">$dict_update($RESULT, $X)</at>
      CLAUSES: &loops
        rules:
          - match: p:comprehension[@is_async = 0]
            let: &clause {TARGET: target/*, ITERABLE: iter/*, FILTERS: ifs/*, IS_FIRST: not(preceding-sibling::*)}
            each: &clause-lists
              ITERABLE:
                rules: [{match: "*", where: $IS_FIRST, replace: $outermost()}]
              FILTERS:
                rules: [{pattern: $TEST, build: "<at of='$WHOLE'>if $TEST: $$$INNER</at>"}]
                nest: $$$INNER
            build: "<at of='$WHOLE'>for $TARGET in $ITERABLE: $$$FILTERS</at>"
          - match: p:comprehension
            let: *clause
            each: *clause-lists
            build: "<at of='$WHOLE'>async for $TARGET in $ITERABLE: $$$FILTERS</at>"
        nest: $$$ELEMENT
    build: |
      <p:Nested scope="." is_async="$IS_ASYNC">
        <iter>$OUTERMOST</iter>
        <body>
          $RESULT = $EMPTY
          $$$CLAUSES
        </body>
        <value>$RESULT</value>
      </p:Nested>
    tests:
      - in: "[y for x in xs if x for y in x]"
        out: |
          def $nested():
              $result = []
              for x in $outermost():
                  if x:
                      for y in x:
                          $list_append($result, y)
              return $result
          $nested(xs)
      - in: "{k: v for k, v in a}, {**d for d in b}, {*s for s in c}"
        then: string-join(//p:For//p:Expr//p:Intrinsic/@name, ' ') = 'dict_add dict_update set_update'
      - in: "[y, x]"

  - id: generator-expression
    description: The innermost loop yields. A Nested with no value is a generator.
    match: p:GeneratorExp
    let: *parts
    each:
      ELEMENT:
        rules:
          - pattern: "*$X"
            fresh: ITEM
            build: "<at of='$PLACE'>for $ITEM in $X: yield $ITEM</at>"
          - pattern: $X
            build: <at of="$PLACE">yield $X</at>
      CLAUSES: *loops
    build: <p:Nested scope="." is_async="$IS_ASYNC"><iter>$OUTERMOST</iter><body>$$$CLAUSES</body></p:Nested>
    tests:
      - in: (x + 1 for x in xs)
        out: |
          def $nested():
              for x in $outermost():
                  yield x + 1
          $nested(xs)
      - in: "[x for x in xs]"

  - id: for-range
    description: The loop may count in C. The call is kept, so that what it calls can be checked at run time.
    priority: -10 # the loops of comprehensions count too
    match: p:For[iter/p:Call/@callee = 'builtins.range']
    let: {TARGET: target/*, RANGE: iter/*, BODY: body/*, ELSE: orelse/*}
    build: |
      <p:ForRange>
        <target>$TARGET</target><iter>$RANGE</iter><body>$$$BODY</body><orelse>$$$ELSE</orelse>
      </p:ForRange>
    tests:
      - in: |
          from builtins import range as count
          for i in count(3): pass
        then: //p:ForRange/iter/p:Call/func/p:Name[@id = 'count']
      - in: "[i for j in a for i in range(j)]"
        after: comprehension
        then: //p:For/body/p:ForRange
      - in: |
          def f(range):
              for i in range(3): pass
