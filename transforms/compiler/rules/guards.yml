# @callee and @resolved say what a name means in the source, but any code can patch a
# builtin or hide it with a global. A rule that rests on them asks at run time, with
# $unpatched(name), and does as the source says if the answer is no.
language: python-core
rules:
  - id: unpatched
    description: >
      The name is read as usual, and compared with the builtin that the interpreter started with.
      Reading a name twice in a row cannot be told from reading it once.
    priority: -100 # after every rule that asks
    pattern: $unpatched($NAME)
    where: $NAME/self::p:Name[starts-with(@resolved, 'builtins.')]
    let: {BUILTIN: "substring-after($NAME/@resolved, 'builtins.')"}
    replace: $NAME is $builtin("$BUILTIN")
    tests:
      - {in: x = $unpatched(len), out: x = len is $builtin('len')}
      - {in: "len = 1\nx = $unpatched(len)"}
