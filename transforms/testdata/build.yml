# Templates in XML.
rules:
  - id: contexts-follow-from-fields
    pattern: assign($TARGET, $VALUE)
    build: <p:Assign><targets>$TARGET <p:Name id="last"/></targets><value>$VALUE</value></p:Assign>
    tests:
      - {in: "assign((a, b.c), d)", out: "(a, b.c) = last = d", then: "count(//p:Store) = 4"}
      - {in: "x = assign(a, d)"}

  - id: attributes-give-text
    pattern: getattr($X, $NAME)
    build: <p:Attribute attr="get_$NAME"><value>$X</value></p:Attribute>
    tests:
      - {in: "getattr(a + b, 'size')", out: (a + b).get_size}

  - id: an-empty-capture-leaves-its-attribute-out
    match: p:ExceptHandler[type/p:Name/@id = 'IOError']
    let: {NAME: "@name", BODY: body/*}
    build: <p:ExceptHandler name="$NAME"><type>OSError</type><body>$$$BODY</body></p:ExceptHandler>
    tests:
      - in: "try:\n    f()\nexcept IOError:\n    g()\nexcept IOError as e:\n    h()"
        out: "try:\n    f()\nexcept OSError:\n    g()\nexcept OSError as e:\n    h()"

  - id: as-a-dump-has-it
    pattern: banner
    build: |
      <p:Constant xmlns:p="pleach:python" value="\$5 &lt; a\\b\x00" type="str" lineno="3"/>
    tests:
      - {in: x = banner, out: 'x = "$5 < a\\b\x00"'}

  - id: code-between-elements
    match: p:Nonlocal
    let: {NAME: "string(names/item)"}
    build: |
      <p:Global><names><item>$NAME</item><item>count</item></names></p:Global>
      if count &lt; 0:
          count = 0
    tests:
      - {in: "def f():\n    nonlocal a", out: "def f():\n    global a, count\n    if count < 0:\n        count = 0"}

  - id: copy
    match: p:stmt[decorator_list/*/@id = 'old']
    let: {NAME: "@name", OTHERS: "decorator_list/*[not(@id = 'old')]"}
    build: <copy of="." name="old_$NAME"><decorator_list>$$$OTHERS</decorator_list></copy>
    tests:
      - {in: "@old\n@other\nclass A( B ):\n    pass", out: "@other\nclass old_A( B ):\n    pass"}

  - id: at
    pattern: f($X)
    build: <p:List><elts>a <at of="$X">b</at></elts></p:List>
    tests:
      - {in: "f(   x)", then: ["//elts/*[1]/@col_offset = 0", "//elts/*[2]/@col_offset = 5"]}

  - id: a-definition-is-not-widened
    pattern: "def f(): $$$BODY"
    build: <p:ClassDef name="f"><body>$$$BODY</body></p:ClassDef>
    tests:
      - {in: "def f():\n    pass", out: "class f:\n    pass"}
      - {in: "@cache\ndef f():\n    pass"}
