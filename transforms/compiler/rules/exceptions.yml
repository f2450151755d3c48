# Handlers. After these rules none has a name, and there is no except*.
language: python-sugar
rules:
  - id: except-star
    description: >
      One bare handler takes the place of all the clauses. Each splits its part off what is left of the
      group, and what they raise is raised together with what none of them took.
    priority: 10 # its clauses bind their names to their own part, not to what was caught
    match: p:TryStar
    let: {BODY: body/*, CLAUSES: handlers/*, HANDLER: "handlers/*[last()]", ELSE: orelse/*, FINALLY: finalbody/*}
    fresh: [WHOLE, VAR_REST, RAISED, LEFT]
    each:
      CLAUSES:
        rules:
          - pattern: "except $TYPE: $$$BODY"
            fresh: PART
            replace: |
              $PART, $VAR_REST = $split_group($VAR_REST, $TYPE)
              if $PART is not None:
                  try:
                      $$$BODY
                  except:
                      $list_append($RAISED, $caught())
          - pattern: "except $TYPE as $NAME: $$$BODY"
            fresh: PART
            replace: |
              $PART, $VAR_REST = $split_group($VAR_REST, $TYPE)
              if $PART is not None:
                  try:
                      $NAME = $PART
                      try:
                          $$$BODY
                      finally:
                          $unbind($NAME)
                  except:
                      $list_append($RAISED, $caught())
      HANDLER:
        rules:
          - match: p:ExceptHandler
            replace: |
              except:
                  $WHOLE = $caught()
                  $VAR_REST = $WHOLE
                  $RAISED = []
                  $$$CLAUSES
                  $list_append($RAISED, $VAR_REST)
                  $LEFT = $merge_groups($WHOLE, $RAISED)
                  if $LEFT is not None:
                      $reraise($LEFT)
    build: |
      <p:Try>
        <body>$$$BODY</body>
        <handlers>$$$HANDLER</handlers>
        <orelse>$$$ELSE</orelse>
        <finalbody>$$$FINALLY</finalbody>
      </p:Try>
    tests:
      - in: |
          try: f()
          except* A: g()
          except* B as e: h()
        then:
          - count(/*/body/p:Try/handlers/*) = 1
          - count(//p:Intrinsic[@name = 'split_group']) = 2
          - count(//p:Intrinsic[@name = 'unbind']) = 1
      - in: |
          try: f()
          except A: pass

  - id: except-as
    description: The name is bound for just as long as the handler runs, however that ends.
    pattern: "except $TYPE as $NAME: $$$BODY"
    replace: |
      except $TYPE:
          $NAME = $caught()
          try:
              $$$BODY
          finally:
              $unbind($NAME)
    tests:
      - in: |
          try: f()
          except A as e: g()
        out: |
          try:
              f()
          except A:
              e = $caught()
              try:
                  g()
              finally:
                  $unbind(e)
      - in: |
          try: f()
          except A: g()
