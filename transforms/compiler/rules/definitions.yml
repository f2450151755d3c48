# What surrounds a def or a class.
language: python-sugar
rules:
  - id: docstring
    description: Once a docstring is marked, no later rule can remove it or uncover another.
    priority: 70 # before anything is put in front of it
    match: (p:Module | p:ClassDef | p:FunctionDef | p:AsyncFunctionDef)[body/*[1]/self::p:Expr/value/p:Constant/@type = 'str']
    let: {FIRST: "body/*[1]"}
    each:
      FIRST:
        rules:
          - match: p:Expr
            let: {TEXT: value/*}
            build: <p:Docstring><value>$TEXT</value></p:Docstring>
    tests:
      - in: |
          def f():
              'text'
              'other'
        out: |
          def f():
              $docstring('text')
              'other'
      - in: |
          def f():
              b'bytes'
              'late'

  - id: decorators
    description: >
      The decorators are evaluated from the top and called from the bottom, and the name is bound only
      once, to the last result. The Define stands at the first decorator, which is the definition's first line.
    match: (p:FunctionDef | p:AsyncFunctionDef | p:ClassDef)[decorator_list/*]
    let: {NAME: "@name", DECORATORS: decorator_list/*, FIRST: "decorator_list/*[1]"}
    each:
      DECORATORS:
        rules: [{pattern: $DECORATOR, replace: $DECORATOR($INNER)}]
        nest: |
          <at of="$FIRST">
            <p:Define><body><copy of="."><decorator_list/></copy></body></p:Define>
          </at>
    replace: $NAME = $DECORATORS
    tests:
      - in: |
          @a
          @b
          class C: pass
        out: |
          def $define():
              class C:
                  pass
          C = a(b($define()))
        then: //p:Define[@lineno = 1]
      - in: "class C: pass"
