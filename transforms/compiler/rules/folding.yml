# What can be worked out from constants alone.
language: python-core
rules:
  - id: fold-constants
    description: >
      Whatever would raise, warn or be huge is left to run time. All operators are cases of one rule,
      so that each sees its operands folded.
    priority: 50 # the rules for dead code look for what this leaves
    cases:
      - match: >
          p:BinOp[left/p:Constant][right/p:Constant] | p:UnaryOp[operand/p:Constant] | p:Compare[left/p:Constant]
          | p:Subscript[ctx/p:Load][value/p:Constant][slice/p:Constant]
        compute: {VALUE: fold-operator}
        replace: $VALUE
      # Constants that decide nothing are dropped from the front. One that decides is the result.
      - match: p:BoolOp[op/p:And][values/*[1]/self::p:Constant]
        let:
          FIRST: values/*[not(self::p:Constant/@truth = 'true' and following-sibling::*)][1]
          REST: $FIRST[not(self::p:Constant)]/following-sibling::*
        replace: $FIRST and $$$REST
      - match: p:BoolOp[op/p:Or][values/*[1]/self::p:Constant]
        let:
          FIRST: values/*[not(self::p:Constant/@truth = 'false' and following-sibling::*)][1]
          REST: $FIRST[not(self::p:Constant)]/following-sibling::*
        replace: $FIRST or $$$REST
    tests:
      - {in: x = -(2 * (3 + 4)) < 0 and p, out: x = p}
      - {in: "x = 0 or '' or p or 1, 1 and 0 and p, 1 and 2", out: "x = (p or 1, 0, 2)"}
      - {in: x = p + 1 + 1}
      - {in: x = 1 // 0}
      - {in: x = 9 ** 9999}
      - {in: x = 'x' * 99999}
      - {in: x = 1e999 - 1e999}
      - {in: x = ~True}

  - id: fold-builtin
    description: The builtins that have a Fold in their row give the same on the same constants.
    priority: 40 # once its arguments are folded
    match: p:Call[@callee = $foldable][func/p:Name][args/*][not(args/*[not(self::p:Constant)] | keywords/*)]
    let: {CALL: ., BUILTIN: func/*}
    compute: {VALUE: fold-builtin}
    replace: $VALUE if $unpatched($BUILTIN) else $CALL
    tests:
      - {in: x = len('abc'), out: x = 3 if $unpatched(len) else len('abc')}
      - {in: x = len(5)}
      - {in: "len = p\nx = len('abc')"}
      - {in: "x = max(1, 2, key=p)"}
