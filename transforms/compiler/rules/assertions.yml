# One build serves with -O and without, so whether assertions are on is asked at run time.
language: python-sugar
rules:
  - id: debug-flag
    description: __debug__ cannot be assigned, so the name always means the interpreter's flag.
    match: p:Name[@id = '__debug__']
    replace: $debug()
    tests:
      - {in: print(__debug__), out: print($debug())}
      - {in: a.__debug__}

  - id: assert
    description: The message is evaluated only on failure, and the traceback points at the test.
    match: p:Assert
    let: {TEST: test/*, MESSAGE: msg/*}
    build: |
      <p:If>
        <test>$debug()</test>
        <body>
          <p:If>
            <test>$TEST</test>
            <body>pass</body>
            <orelse><at of="$TEST">$raise_assertion($$$MESSAGE)</at></orelse>
          </p:If>
        </body>
      </p:If>
    tests:
      - in: assert a, b
        out: |
          if $debug():
              if a:
                  pass
              else:
                  $raise_assertion(b)
      - in: raise AssertionError
