# Identity and membership tests always give a bool, so negating one calls no user code.
# That is not so of == and <, whose opposites a class defines apart.
language: python-core
rules:
  - id: negated-identity
    description: The opposite of `is` is `is not`.
    pattern: not ($A is $B)
    replace: $A is not $B
    tests:
      - {in: x = not (p is q), out: x = p is not q}
      - {in: x = not (p == q)}
      - {in: x = not (p is q is p)}

  - id: negated-difference
    description: The opposite of `is not` is `is`.
    pattern: not ($A is not $B)
    replace: $A is $B
    tests:
      - {in: x = not (p is not q), out: x = p is q}
      - {in: x = not (p != q)}

  - id: negated-membership
    description: The opposite of `in` is `not in`, which calls the same method.
    pattern: not ($A in $B)
    replace: $A not in $B
    tests:
      - {in: x = not (p in q), out: x = p not in q}
      - {in: x = not (p < q)}

  - id: negated-absence
    description: The opposite of `not in` is `in`, which calls the same method.
    pattern: not ($A not in $B)
    replace: $A in $B
    tests:
      - {in: x = not (p not in q), out: x = p in q}
      - {in: x = not (p >= q)}
