# Rules that share keys with YAML's <<, and text that replace-each() computes.
rules:
  - &placeholders
    id: fill-placeholders
    pattern: log($FORMAT, $$$VALUES)
    where: $FORMAT/@type = 'str'
    let: &lets
      MARK: "'?'"
      FILLED: replace-each($FORMAT/@value, '\?', source(args/*[match-number() + 1]))
    replace: log("$FILLED")
    tests:
      - {in: 'log("? of ?", a, b.c)', out: 'log("a of b.c")'}
      - in: log(1, a)

  - <<: *placeholders
    id: own-keys-win-and-then-the-first-merged
    let:
      <<:
        - {FILLED: "replace-each($FORMAT/@value, '(\\d)(x)?', concat(replace-each(group(1), '.', group(0) + 1), group(2), $MARK))"}
        - *lets
    tests:
      - {in: 'log("1x 2")', out: 'log("2x? 3?")'}

  - id: text-becomes-a-literal-as-it-is-spelt
    pattern: show($X)
    let: {TEXT: "concat('rf\"\\d{', source($X), '}\"')"}
    replace: $TEXT
    tests:
      - {in: x = show(a + 1), out: 'x = rf"\d{a + 1}"'}
