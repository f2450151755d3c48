# Fusion of expressions over whole NumPy arrays. $fused(e) means e, but is first tried as one
# pass with no temporary arrays, which may decline at run time. So these rules need prove
# nothing of types. They choose expressions that are likely to be of arrays, and that
# only read: names, attributes, subscripts, operators and NumPy's elementwise functions.
language: python-core
rules:
  - id: fuse-operation
    description: >
      An operation is fused if an operand is likely to be an array or is itself fused, and
      the others only read. Children come first, so the mark spreads up the expression.
    priority: -200 # after the rules that look inside expressions
    match: >
      (p:BinOp[not(op/p:MatMult | op/p:LShift | op/p:RShift)] | p:UnaryOp[op/p:USub | op/p:Invert]
      | p:Compare[count(ops/*) = 1][local-name(ops/*) = $comparisons]
      | p:Call[@callee = $functions or @callee = $reductions][args/*]
      | p:Call[func/p:Attribute[concat('numpy.', @attr) = $reductions]][not(args/*)])
      [(left/* | right/* | operand/* | comparators/* | args/* | func/*/value/*)[@array_like or func/p:Intrinsic/@name = 'fused']]
    let:
      OPERATION: .
      OPERANDS: left/* | right/* | operand/* | comparators/* | args/* | func/*/value/*
    where: >
      not(keywords/* | ancestor::slice | self::p:Compare[parent::test | parent::values])
      and not($OPERANDS[not(func/p:Intrinsic/@name = 'fused')]/descendant-or-self::*[ctx | op | ops | func | body | values | keys | elts]
        [not(self::p:Name | self::p:Subscript | self::p:Tuple | self::p:BinOp | self::p:UnaryOp[not(op/p:Not)]
             | self::p:Attribute[not(@attr = $views)] | self::p:Call[@callee = $functions or @callee = 'builtins.len'])])
    vars:
      comparisons: [Lt, LtE, Eq, NotEq, Gt, GtE]
      views: [T, mT, real, imag, flat]
      reductions: &reductions [numpy.sum, numpy.mean, numpy.max, numpy.min, numpy.any, numpy.all]
      functions: [
        builtins.abs, numpy.where, numpy.abs, numpy.absolute, numpy.fabs, numpy.sign, numpy.negative, numpy.square, numpy.sqrt,
        numpy.cbrt, numpy.add, numpy.subtract, numpy.multiply, numpy.divide, numpy.power, numpy.hypot, numpy.copysign,
        numpy.minimum, numpy.maximum, numpy.floor, numpy.ceil, numpy.rint, numpy.trunc, numpy.isnan, numpy.isfinite,
        numpy.exp, numpy.exp2, numpy.expm1, numpy.log, numpy.log2, numpy.log10, numpy.log1p, numpy.radians, numpy.degrees,
        numpy.sin, numpy.cos, numpy.tan, numpy.arcsin, numpy.arccos, numpy.arctan, numpy.arctan2, numpy.sinh, numpy.cosh,
        numpy.tanh, numpy.logical_and, numpy.logical_or, numpy.logical_not]
    replace: $fused($OPERATION)
    tests:
      - {in: "import numpy\ndef f(x): return x * 2 + 1", then: "count(//p:Intrinsic[@name = 'fused']) = 2"}
      - {in: "import numpy as np\ndef f(x): return np.exp(x[1:]).sum()", then: "count(//p:Intrinsic[@name = 'fused']) = 2"}
      - {in: "import numpy\ndef f(x, g): return g(x) * x"}
      - {in: "import numpy\ndef f(x, y): return x.T * y"}
      - {in: "import numpy\ndef f(x, y, i): return x[i] * y[i + 1]"}
      - {in: "def f(x): return x * 2 + 1"}

  - id: join-fused
    description: >
      What lies inside a fused expression is part of it. The operand of a reduction stays
      marked, since the reduction may decline where the operand does not.
    priority: -201
    pattern: $fused($OPERATION)
    vars: {reductions: *reductions}
    let:
      OPERANDS: ($OPERATION/left | $OPERATION/right | $OPERATION/operand | $OPERATION/comparators | $OPERATION[not(@callee = $reductions)]/args)/*
    where: $OPERANDS/func/p:Intrinsic/@name = 'fused'
    each: {OPERANDS: {rules: [{pattern: $fused($PART), replace: $PART}]}}
    tests:
      - {in: x = $fused($fused(a * b) + c), out: x = $fused(a * b + c)}
      - {in: x = $fused($fused(a * b).sum())}

  - id: lone-operator
    description: One operator on names makes no temporary, so fusing it gains nothing.
    priority: -202
    pattern: $fused($OPERATION)
    where: >
      $OPERATION[not(self::p:Call)][not((left | right | operand | comparators)/*[not(self::p:Name | self::p:Constant | self::p:Attribute)])]
    replace: $OPERATION
    tests:
      - {in: x = $fused(a * b), out: x = a * b}
      - {in: "x = $fused(a[1:] - a[:-1])"}
