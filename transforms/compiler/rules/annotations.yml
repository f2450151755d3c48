# Annotations, and the other values that Python does not evaluate where they stand.
language: python-sugar
rules:
  - id: annotation-text
    description: Under `from __future__ import annotations` an annotation is its own text.
    priority: 90 # the text is that of the source, before any other rule has changed it
    match: annotation/* | returns/*
    where: ancestor::p:Module/@future_annotations
    compute: {TEXT: annotation-text}
    replace: $TEXT
    tests:
      - in: |
          from __future__ import annotations
          def f(a: [x for x in y]): pass
        then: //annotation/p:Constant[@value = '[x for x in y]']
      - in: "def f(a: int): pass"

  - id: thunk
    description: >
      The value of a type alias, and the bound or default of a type parameter, is evaluated in a
      scope of its own when it is first wanted. The Thunk keeps that scope, whatever becomes of the value.
    priority: 80 # the scope is noted on the value as it was written
    match: p:TypeAlias/value/* | bound/* | default_value/*
    let: {VALUE: .}
    build: <p:Thunk lazy_scope="."><value>$VALUE</value></p:Thunk>
    tests:
      - in: "type A[T: int] = list[T]"
        out: "type A[T: $thunk(int)] = $thunk(list[T])"
      - in: "def f[T](): pass"

  - id: annotations-dict
    description: >
      A module or class with an annotated variable makes __annotations__ first, even if no annotation
      is reached. From 3.14 on it does so only under the future import.
    priority: 60 # after the docstring is marked, and before the annotated assignments are gone
    match: p:Module | p:ClassDef
    where: >
      ($minor < 14 or ancestor-or-self::p:Module/@future_annotations)
      and .//p:AnnAssign[count(current() | ancestor::*[@has_scope][1]) = 1]
    let: {FIRST: "body/*[1]"}
    each:
      FIRST:
        rules:
          - pattern: $STATEMENT
            replace: |
              $setup_annotations()
              $STATEMENT
    tests:
      - in: |
          from __future__ import annotations
          class C:
              if x:
                  y: int
        then: [//p:ClassDef/body/p:Expr//p:Intrinsic, count(//p:Intrinsic) = 1]
      - in: |
          from __future__ import annotations
          def f():
              x: int
      - in: "x: int"

  - id: annotated-assignment
    description: The assignment comes first, and then the annotation. Only a plain name's is stored.
    match: p:AnnAssign[value]
    let: {TARGET: target/*, VALUE: value/*, ANNOTATION: annotation/*, NAME: "self::*[@simple = 1]/target/*/@id"}
    build: |
      $TARGET = $VALUE
      <p:Annotate name="$NAME"><annotation>$ANNOTATION</annotation></p:Annotate>
    tests:
      - in: "x: int = 1\n(y): str = ''"
        out: |
          x = 1
          $annotate('x', int)
          y = ''
          $annotate(str)
      - in: "x: int"

  - id: bare-annotation
    description: A target with no value is evaluated up to its last step, and nothing is stored in it.
    match: p:AnnAssign[not(value)]
    let: {PARTS: target/*/value/* | target/*/slice/*, ANNOTATION: annotation/*, NAME: "self::*[@simple = 1]/target/*/@id"}
    build: |
      $$$PARTS
      <p:Annotate name="$NAME"><annotation>$ANNOTATION</annotation></p:Annotate>
    tests:
      - in: "x: int\na.b[i]: str"
        out: |
          $annotate('x', int)
          a.b
          i
          $annotate(str)
      - in: "x: int = 1"
