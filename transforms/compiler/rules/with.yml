# The with statement. Its try is a Managed, whose finalbody is skipped when the body
# raises, so the manager is left exactly once.
language: python-sugar
rules:
  - id: with-items
    description: Several items mean what as many nested statements do.
    priority: 10 # the rules below take one item
    match: (p:With | p:AsyncWith)[count(items/*) != 1]
    let: {STATEMENT: ., ITEMS: items/*, BODY: body/*}
    each:
      ITEMS:
        rules:
          - pattern: $ITEM
            build: <copy of="$STATEMENT"><items>$ITEM</items><body>$$$INNER</body></copy>
        nest: $$$BODY
    replace: $$$ITEMS
    tests:
      - in: "with a as x, b: f()"
        out: |
          with a as x:
              with b:
                  f()
      - in: "with a as x: f()"

  - id: with
    description: The target is assigned inside the try, so the manager is left if that fails.
    match: p:With
    let: &parts
      MANAGER: items/*/context_expr/*
      TARGET: items/*/optional_vars/*
      BODY: body/*
      # What a traceback points at
      PLACE: self::*[$minor = 11] | items/*/context_expr/*[$minor > 11]
    fresh: [EXIT, SELF, VALUE]
    each: &assign-target
      TARGET:
        rules: [{pattern: $X, build: <at of="$PLACE">$X = $VALUE</at>}]
    build: |
      <at of="$PLACE">
        $EXIT, $SELF, $VALUE = $enter_with($MANAGER, False)
        <p:Managed>
          <body>$$$TARGET $$$BODY</body>
          <handlers>
            except:
                if not $exit_with($EXIT, $SELF, $caught()):
                    $resume($caught())
          </handlers>
          <finalbody>$exit_with($EXIT, $SELF, $null())</finalbody>
        </p:Managed>
      </at>
    tests:
      - in: "with a as x: f()"
        out: |
          ($exit, $self, $value) = $enter_with(a, False)
          with $managed:
              try:
                  x = $value
                  f()
              except:
                  if not $exit_with($exit, $self, $caught()):
                      $resume($caught())
              finally:
                  $exit_with($exit, $self, $null())
      - in: "try: f()\nfinally: g()"

  - id: async-with
    description: The same, but what entering and leaving give is awaited.
    match: p:AsyncWith
    let: *parts
    fresh: [EXIT, SELF, ENTERING, VALUE]
    each: *assign-target
    build: |
      <at of="$PLACE">
        $EXIT, $SELF, $ENTERING = $enter_with($MANAGER, True)
        $VALUE = $await_enter($ENTERING)
        <p:Managed>
          <body>$$$TARGET $$$BODY</body>
          <handlers>
            except:
                if not $await_exit($exit_with($EXIT, $SELF, $caught())):
                    $resume($caught())
          </handlers>
          <finalbody>$await_exit($exit_with($EXIT, $SELF, $null()))</finalbody>
        </p:Managed>
      </at>
    tests:
      - in: "async def f():\n async with a: g()"
        then:
          - //p:Managed/preceding-sibling::*//p:Intrinsic[@name = 'await_enter']
          - count(//p:Managed//p:Intrinsic[@name = 'await_exit']) = 2
      - in: "with a: g()"
