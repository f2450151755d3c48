# The match statement.
#
# Each pattern becomes a Matcher: with the subject in its target, its test says whether the
# pattern matches, and its body then binds the names. Children go before parents, so a
# pattern finds its parts as Matchers. It joins their tests, and gathers their bodies,
# since no name may be bound until the whole pattern has matched.
language: python-sugar
rules:
  - id: pattern
    description: These are cases of one rule so that each sees what the others have made of its parts.
    priority: 20
    let:
      PATTERN: .
      BINDINGS: (pattern | patterns | kwd_patterns)/*/body/*
    fresh: SUBJECT
    cases:
      - match: p:MatchValue
        let: {VALUE: value/*}
        build: <p:Matcher><target>$SUBJECT</target><test>$SUBJECT == $VALUE</test></p:Matcher>

      - match: p:MatchSingleton
        let: {VALUE: "@value"}
        build: <p:Matcher><target>$SUBJECT</target><test>$SUBJECT is $VALUE</test></p:Matcher>

      # _ and *_ are wildcards: their test is True, and they have no body.
      - match: p:MatchAs[not(@name)]
        build: <p:Matcher><target>$SUBJECT</target><test>True</test></p:Matcher>

      - match: p:MatchStar[not(@name)]
        build: <p:Matcher><target>*$SUBJECT</target><test>True</test></p:Matcher>

      - match: p:MatchStar
        let: {NAME: "@name"}
        build: <p:Matcher><target>*$SUBJECT</target><test>True</test><body>$NAME = $SUBJECT</body></p:Matcher>

      - match: p:MatchAs[not(pattern)]
        let: {NAME: "@name"}
        build: <p:Matcher><target>$SUBJECT</target><test>True</test><body>$NAME = $SUBJECT</body></p:Matcher>

      - match: p:MatchAs
        let: {NAME: "@name", TARGET: pattern/*/target/*, TEST: pattern/*/test/*}
        build: |
          <p:Matcher>
            <target>$SUBJECT</target>
            <test>$block($TARGET := $SUBJECT, $TEST)</test>
            <body>
              $$$BINDINGS
              $NAME = $SUBJECT
            </body>
          </p:Matcher>

      # Only the items that are wanted are read, since *_ may stand for very many.
      - match: p:MatchSequence
        where: $STAR[not(body/*)] or not(patterns/*[body/* or not(test/p:Constant)])
        let:
          STAR: "patterns/*[target/p:Starred]"
          LENGTH: count(patterns/*) - count($STAR)
          OR_MORE: boolean($STAR)
          PARTS: patterns/*
        each:
          PARTS:
            rules:
              - &wildcard {match: "*[test/p:Constant][not(body/*)]", replace: ""}
              - match: "*[preceding-sibling::*/target/p:Starred]"
                let: {TARGET: target/*, TEST: test/*, INDEX: count(following-sibling::*) + 1}
                build: <at of="$PATTERN">$block($TARGET := $item_from_end($SUBJECT, $INDEX), $TEST)</at>
              - match: "*"
                let: {TARGET: target/*, TEST: test/*, INDEX: count(preceding-sibling::*)}
                build: <at of="$PATTERN">$block($TARGET := $SUBJECT[$INDEX], $TEST)</at>
        build: |
          <p:Matcher>
            <target>$SUBJECT</target>
            <test>$is_sequence($SUBJECT) and $has_length($SUBJECT, $LENGTH, $OR_MORE) and $$$PARTS</test>
            <body>$$$BINDINGS</body>
          </p:Matcher>

      # Any other sequence is unpacked, straight into the targets of its parts.
      - match: p:MatchSequence
        let:
          LENGTH: "count(patterns/*[not(target/p:Starred)])"
          OR_MORE: boolean(patterns/*/target/p:Starred)
          TARGETS: patterns/*/target/*
          TESTS: "patterns/*/test/*[not(self::p:Constant)]"
        build: |
          <p:Matcher>
            <target>$SUBJECT</target>
            <test>
              <p:BoolOp>
                <op><p:And/></op>
                <values>
                  $is_sequence($SUBJECT)
                  $has_length($SUBJECT, $LENGTH, $OR_MORE)
                  <p:Block><body>[$$$TARGETS] = $SUBJECT</body><value>True</value></p:Block>
                  $$$TESTS
                </values>
              </p:BoolOp>
            </test>
            <body>$$$BINDINGS</body>
          </p:Matcher>

      - match: p:MatchMapping[not(keys/* | @rest)]
        build: <p:Matcher><target>$SUBJECT</target><test>$is_mapping($SUBJECT)</test></p:Matcher>

      - match: p:MatchMapping[not(@rest)]
        let: {KEYS: keys/*, LENGTH: count(keys/*), PARTS: patterns/*}
        fresh: FOUND
        # The runtime gives a tuple of what it found, with an item for each part.
        each:
          PARTS: &parts-found
            rules:
              - *wildcard
              - match: "*"
                let: {TARGET: target/*, TEST: test/*, INDEX: "count(preceding-sibling::* | ../preceding-sibling::patterns/*)"}
                build: <at of="$PATTERN">$block($TARGET := $tuple_item($FOUND, $INDEX), $TEST)</at>
        build: |
          <p:Matcher>
            <target>$SUBJECT</target>
            <test>
              ($is_mapping($SUBJECT) and $has_length($SUBJECT, $LENGTH, True)
                and $present($FOUND := $match_keys($SUBJECT, ($$$KEYS,))) and $$$PARTS)
            </test>
            <body>$$$BINDINGS</body>
          </p:Matcher>

      - match: p:MatchMapping
        let: {KEYS: keys/*, LENGTH: count(keys/*), PARTS: patterns/*, NAME: "@rest"}
        fresh: [FOUND, TAKEN, REST]
        each: {PARTS: *parts-found}
        build: |
          <p:Matcher>
            <target>$SUBJECT</target>
            <test>
              ($is_mapping($SUBJECT) and $has_length($SUBJECT, $LENGTH, True)
                and $present($FOUND := $match_keys($SUBJECT, ($TAKEN := ($$$KEYS,)))) and $$$PARTS
                and $block($REST := $mapping_rest($SUBJECT, $TAKEN), True))
            </test>
            <body>
              $$$BINDINGS
              $NAME = $REST
            </body>
          </p:Matcher>

      - match: p:MatchClass
        let: {CLASS: cls/*, COUNT: count(patterns/*), NAMES: kwd_attrs/*, PARTS: patterns/* | kwd_patterns/*}
        fresh: FOUND
        each:
          NAMES:
            rules: [{match: item, let: {NAME: string(.)}, replace: '"$NAME"'}]
          PARTS: *parts-found
        build: |
          <p:Matcher>
            <target>$SUBJECT</target>
            <test>$present($FOUND := $match_class($SUBJECT, $CLASS, $COUNT, ($$$NAMES,))) and $$$PARTS</test>
            <body>$$$BINDINGS</body>
          </p:Matcher>

      # Whichever alternative matches leaves its captures in the same variables, one for each name.
      - match: p:MatchOr
        let: {ALTERNATIVES: patterns/*, BINDINGS: "patterns/*[1]/body/*"}
        fresh: CAPTURE
        each:
          ALTERNATIVES:
            rules:
              - match: "*"
                let: {TARGET: target/*, TEST: test/*, MOVES: body/*}
                each:
                  MOVES:
                    rules:
                      - pattern: $NAME = $VALUE
                        build: <p:Assign><targets><p:Variable id="$CAPTURE.$NAME"/></targets><value>$VALUE</value></p:Assign>
                replace: $block($TARGET := $SUBJECT, $TEST) and $block($$$MOVES, True)
            join: $LEFT or $RIGHT
          BINDINGS:
            rules:
              - pattern: $NAME = $_
                build: <p:Assign><targets>$NAME</targets><value><p:Variable id="$CAPTURE.$NAME"/></value></p:Assign>
        build: <p:Matcher><target>$SUBJECT</target><test>$ALTERNATIVES</test><body>$$$BINDINGS</body></p:Matcher>
    tests:
      - in: |
          match s:
              case [a, *_, 1]: pass
        then:
          - //p:Call[func/*/@name = 'has_length'][args/*[2]/@value = 2][args/*[3]/@value = 'True']
          - //p:Call[func/*/@name = 'item_from_end'][args/*[2]/@value = 1]
          - //pattern/p:Matcher/body/p:Assign/targets/p:Name/@id = 'a'
      - in: |
          match s:
              case [a, *b] | {'k': a, **b} | C(a, k=None as b): pass
        then:
          - count(//p:Matcher) = 1 and count(//p:Matcher/body/p:Assign/value/p:Variable) = 2
          - //p:Call[func/*/@name = 'tuple_item']/args/*[2]/@value = 1
      - in: match = case = 1

  - id: any-length
    description: Every length is at least 0, and CPython does not call len() to find that out.
    priority: 10
    pattern: $KIND and $has_length($_, 0, True) and $$$REST
    replace: $KIND and $$$REST
    tests:
      - in: |
          match s:
              case [*rest]: pass
        after: pattern
        then: not(//p:Intrinsic[@name = 'has_length'])
      - in: |
          match s:
              case []: pass
        after: pattern

  - id: match
    description: The cases are a chain of ifs. A pattern's names are bound before its guard runs.
    match: p:Match
    let: {VALUE: subject/*, CASES: cases/*}
    fresh: SUBJECT
    each:
      CASES:
        rules:
          - match: p:match_case
            let:
              PATTERN: pattern/*
              TARGET: pattern/*/target/*
              TEST: pattern/*/test/*
              BINDINGS: pattern/*/body/*
              GUARD: guard/*
              BODY: body/*
            build: |
              <at of="$PATTERN">
                if $block($TARGET := $SUBJECT, $TEST) and $block($$$BINDINGS, True and $$$GUARD):
                    $$$BODY
                else:
                    $$$INNER
              </at>
        nest: pass
    replace: |
      $SUBJECT = $VALUE
      $$$CASES
    tests:
      - in: |
          match s:
              case 1: f()
              case x if x: g()
        after: pattern
        out: |
          $subject = s
          if $block($subject2 := $subject, $subject2 == 1) and $block(True):
              f()
          elif $block($subject3 := $subject, True) and $block(x := $subject3, True and x):
              g()
          else:
              pass
      - in: match(s)
