# Rules that turn unittest's assertions and skips into pytest's.
#
# Under pytest, each test passes, fails or is skipped just as before. Where that cannot be
# proved, a rule marked `unsafe` takes the rest.
rules:
  - id: inline-alias
    description: Call the assertion itself, so that the other rules see it.
    # The name must be bound once, and only ever called, where `self` is still the same.
    match: (p:FunctionDef | p:AsyncFunctionDef)[body/p:Assign/value/p:Attribute[starts-with(@attr, 'assert')]/value/*/@id = 'self']
    let:
      ALIASES: >-
        body/p:Assign[count(targets/*) = 1][targets/p:Name][value/p:Attribute[value/*/@id = 'self']
          [matches(@attr, '^assert(Not)?(Equal|AlmostEqual|True|False|Is|IsNot|IsNone|IsNotNone|In|IsInstance|Less|Greater|Regex|Raises|RaisesRegex)(Equal)?$')]]
      NAMES: $ALIASES/targets/*/@id
      CALLED: body//func/p:Name[@id = $NAMES]
    where: >-
      $ALIASES and count(body//p:Name[@id = $NAMES]) = count($ALIASES) + count($CALLED)
      and not(@rebound = $NAMES or @rebound = 'self' or .//p:Global | .//p:Nonlocal or body//*/@shadows = $NAMES)
      and not(body//*[@shadows = 'self']//p:Name/@id = $NAMES or ancestor::p:Module/@members = $ALIASES/value/*/@attr)
    each:
      CALLED:
        rules:
          - {pattern: $NAME, let: {METHOD: "$ALIASES[targets/*/@id = current()/@id]/value/*/@attr"}, replace: self.$METHOD}
      ALIASES:
        rules: [{match: "*", replace: ""}]
    tests:
      - in: "def test(self):\n    eq = self.assertEqual\n    ok = self.assertTrue\n    eq(a, b)\n    ok(c)"
        out: "def test(self):\n    self.assertEqual(a, b)\n    self.assertTrue(c)"
      - {in: "def test(self):\n    eq = self.assertEqual\n    check(eq)"}
      - {in: "def test(self):\n    eq = self.assertEqual\n    if loose:\n        eq = near\n    eq(a, b)"}
      - {in: "def test(self):\n    eq = self.assertEqual\n    class A:\n        def f(self): eq(a, b)"}

  # ---- Assertions that become an assert statement

  - id: assert-equal
    description: Use assert with == or !=.
    vars: &frameworks
      # The classes whose assertions are known to be unittest's own.
      frameworks:
        - unittest.TestCase
        - unittest.IsolatedAsyncioTestCase
        - unittest.case.TestCase
        - django.test.SimpleTestCase
        - django.test.TestCase
        - django.test.TransactionTestCase
        - rest_framework.test.APITestCase
        - tornado.testing.AsyncTestCase
    let: &assertion
      <<: &method
        CALL: self::p:Call
        # The call is of a test case's method, and nothing in the project or the module redefines that.
        # A mixin does not say what it will be mixed with, so any `self` counts.
        BUILT_IN: >-
          $CALL/func/*[value/*[@id = 'self' or @instance_of = $frameworks]]
            [not(@origin) or replace(@origin, '\.\w+$', '') = $frameworks or not(value/*/@instance_of = $frameworks)]
          and not(ancestor::p:Module/@members = $METHOD)
        METHOD: string($CALL/func/*/@attr)
      # The message, or nothing.
      WHY: $MSG[not(@type = 'NoneType')]
    cases:
      - &comparison
        pattern: [$_.assertEqual($$$_), $_.assertEquals($$$_), $_.failUnlessEqual($$$_)]
        signature: (first, second, msg=None)
        where: $BUILT_IN and not(//p:Attribute/@attr = 'addTypeEqualityFunc')
        replace: assert $FIRST == $SECOND, $WHY
      - <<: *comparison
        pattern: [$_.assertNotEqual($$$_), $_.assertNotEquals($$$_), $_.failIfEqual($$$_)]
        replace: assert $FIRST != $SECOND, $WHY
    tests:
      - {in: "self.assertEqual(a or b, 1)", out: assert (a or b) == 1}
      - {in: "self.assertEqual(a, b, 'why')", out: "assert a == b, 'why'"}
      - {in: "self.assertNotEqual(second=b, first=a, msg=None)", out: assert a != b}
      - in: "import unittest\ndef check(case: unittest.TestCase):\n    case.assertEqual(a, b)"
        out: "import unittest\ndef check(case: unittest.TestCase):\n    assert a == b"
      - {in: "other.assertEqual(a, b)"}
      - {in: "self.assertEqual(*pair)"}
      - {in: "check = lambda: self.assertEqual(a, b)"}
      - {in: "class A:\n    def test(self): self.assertEqual(a, b)\nclass B(A):\n    def assertEqual(self, a, b): ..."}
      - {in: "self.addTypeEqualityFunc(T, same)\nself.assertEqual(a, b)"}

  - id: assert-truth
    description: Use assert, or assert not.
    vars: *frameworks
    let: *assertion
    cases:
      - &truth
        pattern: [$_.assertTrue($$$_), $_.assert_($$$_), $_.failUnless($$$_)]
        signature: (expr, msg=None)
        where: $BUILT_IN
        replace: assert $EXPR, $WHY
      - <<: *truth
        pattern: [$_.assertFalse($$$_), $_.failIf($$$_)]
        replace: assert not $EXPR, $WHY
    tests:
      - {in: "self.assertTrue(a < b, msg=why)", out: "assert a < b, why"}
      - {in: "self.assertFalse(a or b)", out: assert not (a or b)}
      - {in: "self.assertTrue(a, b, c)"}

  - id: assert-identity
    description: Use assert with is or is not.
    vars: *frameworks
    let: *assertion
    cases:
      - {pattern: $_.assertIs($$$_), signature: "(expr1, expr2, msg=None)", where: $BUILT_IN, replace: "assert $EXPR1 is $EXPR2, $WHY"}
      - {pattern: $_.assertIsNot($$$_), signature: "(expr1, expr2, msg=None)", where: $BUILT_IN, replace: "assert $EXPR1 is not $EXPR2, $WHY"}
      - {pattern: $_.assertIsNone($$$_), signature: "(obj, msg=None)", where: $BUILT_IN, replace: "assert $OBJ is None, $WHY"}
      - {pattern: $_.assertIsNotNone($$$_), signature: "(obj, msg=None)", where: $BUILT_IN, replace: "assert $OBJ is not None, $WHY"}
    tests:
      - {in: "self.assertIs(a < b, True)\nself.assertIsNot(a, b)", out: "assert (a < b) is True\nassert a is not b"}
      - {in: "self.assertIsNone(a, 'why')\nself.assertIsNotNone(a)", out: "assert a is None, 'why'\nassert a is not None"}
      - {in: "mock.assertIsNone(a)"}

  - id: assert-membership
    description: Use assert with in or not in.
    vars: *frameworks
    let: *assertion
    cases:
      - {pattern: $_.assertIn($$$_), signature: "(member, container, msg=None)", where: $BUILT_IN, replace: "assert $MEMBER in $CONTAINER, $WHY"}
      - {pattern: $_.assertNotIn($$$_), signature: "(member, container, msg=None)", where: $BUILT_IN, replace: "assert $MEMBER not in $CONTAINER, $WHY"}
    tests:
      - {in: "self.assertIn(a, b)\nself.assertNotIn(a, container=b)", out: "assert a in b\nassert a not in b"}
      - {in: "self.assertInHTML(a, b)"}

  - id: assert-order
    description: Use assert with <, <=, > or >=.
    vars: *frameworks
    let: *assertion
    cases:
      - {pattern: $_.assertLess($$$_), signature: "(a, b, msg=None)", where: $BUILT_IN, replace: "assert $A < $B, $WHY"}
      - {pattern: $_.assertLessEqual($$$_), signature: "(a, b, msg=None)", where: $BUILT_IN, replace: "assert $A <= $B, $WHY"}
      - {pattern: $_.assertGreater($$$_), signature: "(a, b, msg=None)", where: $BUILT_IN, replace: "assert $A > $B, $WHY"}
      - {pattern: $_.assertGreaterEqual($$$_), signature: "(a, b, msg=None)", where: $BUILT_IN, replace: "assert $A >= $B, $WHY"}
    tests:
      - in: "self.assertLess(a, b)\nself.assertLessEqual(a, b)\nself.assertGreater(a, b)\nself.assertGreaterEqual(a, b)"
        out: "assert a < b\nassert a <= b\nassert a > b\nassert a >= b"
      - {in: "self.assertLess(a)"}

  - id: assert-builtin
    description: Use assert with isinstance, issubclass or hasattr.
    vars: *frameworks
    let: *assertion
    cases:
      - &instance
        pattern: $_.assertIsInstance($$$_)
        signature: (obj, cls, msg=None)
        where: $BUILT_IN and not(ancestor::*/@shadows = 'isinstance')
        replace: assert isinstance($OBJ, $CLS), $WHY
      - {<<: *instance, pattern: $_.assertNotIsInstance($$$_), replace: "assert not isinstance($OBJ, $CLS), $WHY"}
      - &subclass
        pattern: $_.assertIsSubclass($$$_)
        signature: (cls, superclass, msg=None)
        where: $BUILT_IN and not(ancestor::*/@shadows = 'issubclass')
        replace: assert issubclass($CLS, $SUPERCLASS), $WHY
      - {<<: *subclass, pattern: $_.assertNotIsSubclass($$$_), replace: "assert not issubclass($CLS, $SUPERCLASS), $WHY"}
      - &attribute
        pattern: $_.assertHasAttr($$$_)
        signature: (obj, name, msg=None)
        where: $BUILT_IN and not(ancestor::*/@shadows = 'hasattr')
        replace: assert hasattr($OBJ, $NAME), $WHY
      - {<<: *attribute, pattern: $_.assertNotHasAttr($$$_), replace: "assert not hasattr($OBJ, $NAME), $WHY"}
    tests:
      - {in: "self.assertIsInstance(a, (B, C))\nself.assertNotIsInstance(a, B)", out: "assert isinstance(a, (B, C))\nassert not isinstance(a, B)"}
      - {in: "self.assertIsSubclass(A, B)\nself.assertNotHasAttr(a, 'b')", out: "assert issubclass(A, B)\nassert not hasattr(a, 'b')"}
      - {in: "def isinstance(a, b): ...\nself.assertIsInstance(a, B)"}

  - id: assert-affix
    description: Use assert with startswith or endswith.
    vars: *frameworks
    let: *assertion
    cases:
      - {pattern: $_.assertStartsWith($$$_), signature: "(s, prefix, msg=None)", where: $BUILT_IN, replace: "assert $S.startswith($PREFIX), $WHY"}
      - {pattern: $_.assertNotStartsWith($$$_), signature: "(s, prefix, msg=None)", where: $BUILT_IN, replace: "assert not $S.startswith($PREFIX), $WHY"}
      - {pattern: $_.assertEndsWith($$$_), signature: "(s, suffix, msg=None)", where: $BUILT_IN, replace: "assert $S.endswith($SUFFIX), $WHY"}
      - {pattern: $_.assertNotEndsWith($$$_), signature: "(s, suffix, msg=None)", where: $BUILT_IN, replace: "assert not $S.endswith($SUFFIX), $WHY"}
    tests:
      - {in: "self.assertStartsWith(a + b, 'x')\nself.assertNotEndsWith(a, 'x')", out: "assert (a + b).startswith('x')\nassert not a.endswith('x')"}
      - {in: "class A:\n    def assertStartsWith(self, prefix, s): ...\n    def test(self): self.assertStartsWith('x', a)"}

  - id: assert-regex
    description: Use assert with re.search.
    vars: *frameworks
    let: *assertion
    imports: import re
    cases:
      # assertRegex refuses an empty pattern, which re.search finds anywhere.
      - pattern: [$_.assertRegex($$$_), $_.assertRegexpMatches($$$_)]
        signature: (text, expected_regex, msg=None)
        where: $BUILT_IN and not(ancestor::*/@shadows = 're' or $EXPECTED_REGEX/@value = '')
        replace: assert re.search($EXPECTED_REGEX, $TEXT), $WHY
      - pattern: [$_.assertNotRegex($$$_), $_.assertNotRegexpMatches($$$_)]
        signature: (text, unexpected_regex, msg=None)
        where: $BUILT_IN and not(ancestor::*/@shadows = 're')
        replace: assert not re.search($UNEXPECTED_REGEX, $TEXT), $WHY
    tests:
      - {in: "self.assertRegex(s, r'\\d')\nself.assertNotRegex(s, p)", out: "import re\nassert re.search(r'\\d', s)\nassert not re.search(p, s)"}
      - {in: "def test(self, re): self.assertRegex(s, re)"}

  - id: assert-almost-equal
    description: Use pytest.approx.
    # A difference rounds to 0 at n places if it is at most 5 in the next place. The default is 7.
    vars: *frameworks
    let:
      <<: *assertion
      APPROXIMATES: $BUILT_IN and not($DELTA or $PLACES[not(@type = 'int')] or ancestor::*/@shadows = 'pytest')
    imports: import pytest
    cases:
      - &few-places
        pattern: [$_.assertAlmostEqual($$$_), $_.assertAlmostEquals($$$_)]
        signature: (first, second, places=None, msg=None, delta=None)
        where: $APPROXIMATES
        let: {TOLERANCE: "concat('5e-', sum($PLACES/@value) + 1 + 7 * not($PLACES))"}
        replace: assert $FIRST == pytest.approx($SECOND, abs=$TOLERANCE), $WHY
      - <<: *few-places
        pattern: [$_.assertNotAlmostEqual($$$_), $_.assertNotAlmostEquals($$$_)]
        replace: assert $FIRST != pytest.approx($SECOND, abs=$TOLERANCE), $WHY
    tests:
      - {in: "self.assertAlmostEqual(a, 0.5)", out: "import pytest\nassert a == pytest.approx(0.5, abs=5e-8)"}
      - {in: "self.assertNotAlmostEqual(a, b, 2, 'why')", out: "import pytest\nassert a != pytest.approx(b, abs=5e-3), 'why'"}
      - {in: "self.assertAlmostEqual(a, b, places=n)"}
      - {in: "self.assertAlmostEqual(a, b, delta=0.1)"}

  - id: assert-within
    description: Use assert with abs.
    # This also serves dates and times, which pytest.approx does not. Two infinities
    # are equal but have no difference, so one operand must be finite by its spelling.
    vars: *frameworks
    let: &within
      <<: *assertion
      HAS_DELTA: $BUILT_IN and $DELTA and not($PLACES or $DELTA/@type = 'NoneType' or ancestor::*/@shadows = 'abs')
      FINITE: ($FIRST | $SECOND)[not(descendant-or-self::p:Name or .//@value = 'inf' or @value = 'inf')] or $DELTA/@callee = 'datetime.timedelta'
    cases:
      - &near
        pattern: $_.assertAlmostEqual($$$_)
        signature: (first, second, places=None, msg=None, delta=None)
        where: $HAS_DELTA and $FINITE
        replace: assert abs($FIRST - $SECOND) <= $DELTA, $WHY
      - {<<: *near, pattern: $_.assertNotAlmostEqual($$$_), where: $HAS_DELTA, replace: "assert abs($FIRST - $SECOND) > $DELTA, $WHY"}
    tests:
      - {in: "self.assertAlmostEqual(a, -1 / 3, delta=0.1)", out: assert abs(a - -1 / 3) <= 0.1}
      - {in: "self.assertNotAlmostEqual(a, b + c, delta=d)", out: assert abs(a - (b + c)) > d}
      - {in: "self.assertAlmostEqual(a, b, delta=0.1)"}

  - id: assert-within-any
    description: Use assert with abs.
    unsafe: Two equal infinities would no longer pass.
    vars: *frameworks
    let: *within
    cases: [{<<: *near, where: $HAS_DELTA and not($FINITE)}]
    tests:
      - {in: "self.assertAlmostEqual(a, b, delta=0.1)", out: assert abs(a - b) <= 0.1}
      - {in: "self.assertAlmostEqual(a, b)"}

  - id: assert-same-container
    description: Use assert with ==.
    # These methods also check the types of their operands. Where one is sure to have the
    # type, == still fails for the builtin types that the other should not have.
    vars: *frameworks
    let: &container
      <<: *assertion
      TYPED: >-
        ($A | $B)[$METHOD = 'assertListEqual' and (self::p:List or self::p:ListComp or @callee = 'builtins.list' or @callee = 'builtins.sorted')
          or $METHOD = 'assertTupleEqual' and (self::p:Tuple or @callee = 'builtins.tuple')
          or $METHOD = 'assertDictEqual' and (self::p:Dict or self::p:DictComp or @callee = 'builtins.dict')
          or $METHOD = 'assertSetEqual' and (self::p:Set or self::p:SetComp or @callee = 'builtins.set' or @callee = 'builtins.frozenset')
          or $METHOD = 'assertMultiLineEqual' and (@type = 'str' or self::p:JoinedStr or @callee = 'builtins.str')]
    cases:
      - &containers
        pattern: [$_.assertListEqual($$$_), $_.assertTupleEqual($$$_), $_.assertDictEqual($$$_), $_.assertSetEqual($$$_), $_.assertMultiLineEqual($$$_)]
        signature: (a, b, /, msg=None)
        where: $BUILT_IN and $TYPED
        replace: assert $A == $B, $WHY
      - pattern: $_.assertSequenceEqual($$$_)
        signature: (a, b, /, msg=None)
        where: $BUILT_IN and not(ancestor::*/@shadows = 'list') and $B/self::p:List
        replace: assert list($A) == $B, $WHY
    tests:
      - {in: "self.assertListEqual(a, [1], 'why')\nself.assertDictEqual({}, b)", out: "assert a == [1], 'why'\nassert {} == b"}
      - {in: "self.assertSequenceEqual(a, [1])", out: "assert list(a) == [1]"}
      - {in: "self.assertListEqual(a, b)"}
      - {in: "self.assertListEqual(a, (1,))"}
      - {in: "self.assertSequenceEqual(a, [1], seq_type=list)"}

  - id: assert-any-container
    description: Use assert with ==.
    unsafe: The types of the operands are no longer checked.
    vars: *frameworks
    let: *container
    cases:
      - {<<: *containers, where: $BUILT_IN and not($TYPED)}
      - pattern: $_.assertSequenceEqual($$$_)
        signature: (a, b, /, msg=None)
        where: $BUILT_IN and not(ancestor::*/@shadows = 'list' or $B/self::p:List)
        replace: assert list($A) == list($B), $WHY
    tests:
      - {in: "self.assertListEqual(a, b)\nself.assertSequenceEqual(a, b)", out: "assert a == b\nassert list(a) == list(b)"}
      - {in: "self.assertListEqual(a, [])"}

  - id: assert-count-equal
    description: Compare two Counters.
    unsafe: The elements must be hashable.
    vars: *frameworks
    let: *assertion
    imports: import collections
    cases:
      - pattern: $_.assertCountEqual($$$_)
        signature: (first, second, msg=None)
        where: $BUILT_IN and not(ancestor::*/@shadows = 'collections')
        replace: assert collections.Counter(iter($FIRST)) == collections.Counter(iter($SECOND)), $WHY
    tests:
      - {in: "self.assertCountEqual(a, b)", out: "import collections\nassert collections.Counter(iter(a)) == collections.Counter(iter(b))"}
      - {in: "collections = []\nself.assertCountEqual(a, b)"}

  # ---- Exceptions and warnings

  - id: raises-as
    description: Use pytest.raises, whose result has the exception as .value.
    # The with statements and the reads of their variables must change together, so the
    # rule takes a whole function, and only if those variables serve nothing else.
    match: (p:FunctionDef | p:AsyncFunctionDef)[body//p:withitem[optional_vars/p:Name]/context_expr/p:Call/func/*[starts-with(@attr, 'assertRaises')]]
    vars: *frameworks
    let:
      CALLS: >-
        body//p:withitem[optional_vars/p:Name]/context_expr/p:Call[not(keywords/* | args/p:Starred)]
          [func/*/@attr = 'assertRaises' and count(args/*) = 1 or func/*/@attr = 'assertRaisesRegex' and count(args/*) = 2]
          [func/*[value/*[@id = 'self' or @instance_of = $frameworks]]
            [not(@origin) or replace(@origin, '\.\w+$', '') = $frameworks or not(value/*/@instance_of = $frameworks)]]
      NAMES: $CALLS/../../optional_vars/*/@id
      READS: body//p:Attribute[@attr = 'exception'][ctx/p:Load][value/p:Name/@id = $NAMES]
    where: >-
      $CALLS and count(body//p:Name[@id = $NAMES]) = count($CALLS) + count($READS)
      and not(.//p:arg/@arg = $NAMES or .//p:Global/names/item = $NAMES or .//p:Nonlocal/names/item = $NAMES)
      and not(ancestor-or-self::*/@shadows = 'pytest' or $CALLS/func/*/@attr = ancestor::p:Module/@members)
    each:
      CALLS:
        rules:
          - {pattern: $_.assertRaises($E), replace: pytest.raises($E)}
          - {pattern: "$_.assertRaisesRegex($E, $REGEX)", replace: "pytest.raises($E, match=$REGEX)"}
      READS:
        rules: [{pattern: $CAUGHT.exception, replace: $CAUGHT.value}]
    imports: import pytest
    tests:
      - in: "def test(self):\n    with self.assertRaises(E) as caught:\n        f()\n    check(caught.exception.code)"
        out: "import pytest\ndef test(self):\n    with pytest.raises(E) as caught:\n        f()\n    check(caught.value.code)"
      - in: "def test(self):\n    with self.assertRaisesRegex(E, 'x') as caught:\n        f()"
        out: "import pytest\ndef test(self):\n    with pytest.raises(E, match='x') as caught:\n        f()"
      - {in: "def test(self):\n    with self.assertRaises(E) as caught:\n        f()\n    check(caught)"}
      - {in: "def test(self):\n    with self.assertRaises(E) as c:\n        f()\n    with other() as c:\n        g(c.exception)"}

  - id: raises
    description: Use pytest.raises or pytest.warns.
    vars: *frameworks
    let: &raising
      <<: *method
      USABLE: $BUILT_IN and not(ancestor::*/@shadows = 'pytest')
      MANAGES: $USABLE and $CALL[parent::context_expr and not(../../optional_vars/*)]
    imports: import pytest
    cases:
      - {pattern: $_.assertRaises($E), where: $MANAGES, replace: pytest.raises($E)}
      - {pattern: ["$_.assertRaisesRegex($E, $REGEX)", "$_.assertRaisesRegex($E, expected_regex=$REGEX)"], where: $MANAGES, replace: "pytest.raises($E, match=$REGEX)"}
      - {pattern: $_.assertWarns($W), where: $MANAGES, replace: pytest.warns($W)}
      - {pattern: "$_.assertWarnsRegex($W, $REGEX)", where: $MANAGES, replace: "pytest.warns($W, match=$REGEX)"}
    tests:
      - {in: "with self.assertRaises((A, B)), lock:\n    f()", out: "import pytest\nwith pytest.raises((A, B)), lock:\n    f()"}
      - {in: "with self.assertWarnsRegex(W, 'old'):\n    f()", out: "import pytest\nwith pytest.warns(W, match='old'):\n    f()"}
      - {in: "with self.assertWarns(W) as caught:\n    f()"}
      - {in: "with self.assertRaises(E, msg='why'):\n    f()"}
      - {in: "manager = self.assertRaises(E)"}

  - id: raises-without-message
    description: Use pytest.raises.
    unsafe: pytest.raises takes no message, so a failure no longer shows it.
    vars: *frameworks
    let: *raising
    imports: import pytest
    cases:
      - {pattern: "$_.assertRaises($E, msg=$_)", where: $MANAGES, replace: pytest.raises($E)}
      - {pattern: "$_.assertRaisesRegex($E, $REGEX, msg=$_)", where: $MANAGES, replace: "pytest.raises($E, match=$REGEX)"}
    tests:
      - {in: "with self.assertRaises(E, msg='why'):\n    f()", out: "import pytest\nwith pytest.raises(E):\n    f()"}
      - {in: "with self.assertRaises(E, msg='why') as caught:\n    f()"}

  - id: raises-call
    description: Use pytest.raises or pytest.warns.
    # In a with block, an exception from an argument would count as the one expected. So the
    # call moves into one only if its arguments are inert, and else is left for pytest to make.
    vars: *frameworks
    let:
      <<: *raising
      OPERANDS: $CALL/args/*[position() > 1] | $CALL/keywords/*
      EVALUATED: $OPERANDS/descendant-or-self::*[count(ancestor::p:Lambda) = count($CALL/ancestor::p:Lambda)]
      INERT: >-
        not($EVALUATED[self::p:Call | self::p:Subscript | self::p:Compare | self::p:Await | self::p:Yield | self::p:JoinedStr
          | self::p:ListComp | self::p:SetComp | self::p:DictComp | self::p:BinOp[.//p:Name] | self::p:UnaryOp[.//p:Name]])
        and not($EVALUATED/self::p:Attribute and $CALL/args/*[1]/descendant-or-self::*[@id = 'AttributeError' or @id = 'Exception'])
      # The body of the lambda means the same outside of it.
      THUNK: >-
        $CALL[not(.//p:NamedExpr | .//p:Yield | .//p:YieldFrom | .//p:Name[@id = 'super' or @id = 'locals' or @id = 'vars'])]
          [not(ancestor::*[self::p:FunctionDef | self::p:AsyncFunctionDef | self::p:ClassDef][1]/self::p:ClassDef)]
    imports: import pytest
    cases:
      - {pattern: "$_.assertRaises($E, lambda: $BODY)", where: $USABLE and $THUNK, replace: "with pytest.raises($E):\n    $BODY"}
      - {pattern: "$_.assertRaisesRegex($E, $REGEX, lambda: $BODY)", where: $USABLE and $THUNK, replace: "with pytest.raises($E, match=$REGEX):\n    $BODY"}
      - {pattern: "$_.assertRaises($E, $F, $$$ARGS)", where: $USABLE and $INERT, replace: "with pytest.raises($E):\n    $F($$$ARGS)"}
      - {pattern: "$_.assertRaisesRegex($E, $REGEX, $F, $$$ARGS)", where: $USABLE and $INERT, replace: "with pytest.raises($E, match=$REGEX):\n    $F($$$ARGS)"}
      - {pattern: "$_.assertWarns($W, $F, $$$ARGS)", where: $USABLE and $INERT, replace: "with pytest.warns($W):\n    $F($$$ARGS)"}
      - {pattern: "$_.assertWarnsRegex($W, $REGEX, $F, $$$ARGS)", where: $USABLE and $INERT, replace: "with pytest.warns($W, match=$REGEX):\n    $F($$$ARGS)"}
      - pattern: $_.assertRaises($E, $F, $$$ARGS)
        where: &left-to-pytest $USABLE and not(keywords/*[@arg = 'func' or @arg = 'expected_exception' or @arg = 'expected_warning'])
        replace: pytest.raises($E, $F, $$$ARGS);
      - {pattern: "$_.assertRaisesRegex($E, $REGEX, $F, $$$ARGS)", where: *left-to-pytest, replace: "pytest.raises($E, $F, $$$ARGS).match($REGEX);"}
      - {pattern: "$_.assertWarns($W, $F, $$$ARGS)", where: *left-to-pytest, replace: "pytest.warns($W, $F, $$$ARGS);"}
    tests:
      - {in: "self.assertRaises(E, a.f, -1, [b], key=c)", out: "import pytest\nwith pytest.raises(E):\n    a.f(-1, [b], key=c)"}
      - {in: "self.assertRaisesRegex(E, 'x', f, lambda k: g(k))", out: "import pytest\nwith pytest.raises(E, match='x'):\n    f(lambda k: g(k))"}
      - {in: "self.assertRaises(E, lambda: a[0])", out: "import pytest\nwith pytest.raises(E):\n    a[0]"}
      - {in: "self.assertRaises(E, f, g(1))", out: "import pytest\npytest.raises(E, f, g(1))"}
      - {in: "self.assertRaises(AttributeError, a.f)", out: "import pytest\npytest.raises(AttributeError, a.f)"}
      - {in: "self.assertRaisesRegex(E, 'x', f, a[0])", out: "import pytest\npytest.raises(E, f, a[0]).match('x')"}
      - {in: "self.assertRaises(E, *call)"}
      - {in: "self.assertRaises(E, f, func=g())"}

  # ---- Failing and skipping

  - id: fail-and-skip
    description: Use pytest.fail or pytest.skip.
    # pytest's outcomes are not Exceptions, and end the whole test. So the call must be in the
    # test or its set-up itself, where no try, subTest or other manager could tell.
    vars: *frameworks
    let:
      <<: *method
      IN_TEST: >-
        ancestor::*[self::p:FunctionDef | self::p:AsyncFunctionDef | self::p:Lambda][1][starts-with(@name, 'test') or starts-with(@name, 'setUp')]
        and not(ancestor::body[parent::p:Try/handlers/* | parent::p:TryStar | parent::p:With | parent::p:AsyncWith] or ancestor::*/@shadows = 'pytest')
      IS_TEXT: $TEXT[@type = 'str' or self::p:JoinedStr or self::p:BinOp/left/*/@type = 'str' or func/*[@attr = 'format']/value/*/@type = 'str']
    imports: import pytest
    cases:
      - {pattern: $_.fail(), let: {IS_TEXT: true()}, where: $BUILT_IN and $IN_TEST, replace: pytest.fail()}
      - {pattern: [$_.fail($TEXT), $_.fail(msg=$TEXT)], where: $BUILT_IN and $IN_TEST and $IS_TEXT, replace: pytest.fail($TEXT)}
      - {pattern: [$_.skipTest($TEXT), $_.skipTest(reason=$TEXT)], where: $BUILT_IN and $IN_TEST and $IS_TEXT, replace: pytest.skip($TEXT)}
      - {pattern: raise $SKIP($TEXT), where: "$SKIP/@resolved = 'unittest.SkipTest' and $IN_TEST and $IS_TEXT", replace: pytest.skip($TEXT)}
      - pattern: raise $SKIP($TEXT)
        where: >-
          $SKIP/@resolved = 'unittest.SkipTest' and $IS_TEXT and not(ancestor::*/@shadows = 'pytest')
          and not(ancestor::p:FunctionDef | ancestor::p:AsyncFunctionDef | ancestor::body[parent::p:Try | parent::p:With])
        replace: pytest.skip($TEXT, allow_module_level=True)
    tests:
      - {in: "def test(self):\n    self.fail('no %s' % x)", out: "import pytest\ndef test(self):\n    pytest.fail('no %s' % x)"}
      - {in: "def setUp(self):\n    self.skipTest('slow')", out: "import pytest\ndef setUp(self):\n    pytest.skip('slow')"}
      - in: "import unittest\nif old:\n    raise unittest.SkipTest('old')"
        out: "import unittest\nimport pytest\nif old:\n    pytest.skip('old', allow_module_level=True)"
      - {in: "def test(self):\n    try:\n        self.fail()\n    except Exception:\n        pass"}
      - {in: "def test(self):\n    with self.subTest():\n        self.skipTest('slow')"}
      - {in: "def helper(self):\n    self.fail('no')"}
      - {in: "def test(self):\n    self.skipTest(error)"}

  - id: skip-marks
    description: Use pytest's marks.
    # A mark acts only on a test or a class, and a decorator above it might drop it. pytest
    # takes a condition that is a string for code, so one that may not be a bool is made one.
    let:
      MARKS: >-
        ../parent::*[self::p:ClassDef or starts-with(@name, 'test')] and not(ancestor::*/@shadows = 'pytest')
        and not(preceding-sibling::*[not(matches(concat(@callee, @resolved), '^(unittest|pytest|mock)\.') or starts-with(source(), 'pytest.')
          or descendant::p:Name[1]/@id = 'pytest')])
      IS_BOOL: >-
        $CONDITION[self::p:Compare or op/p:Not or @type = 'bool' or @callee = 'builtins.hasattr' or @callee = 'builtins.isinstance'
          or func/*/@attr = 'startswith' or self::p:BoolOp and not(values/*[not(self::p:Compare or op/p:Not)])]
    imports: import pytest
    cases:
      - pattern: "@$_($$$_)"
        signature: (reason)
        let: {IS_BOOL: true()}
        where: "@callee = 'unittest.skip' and $MARKS"
        replace: pytest.mark.skip(reason=$REASON)
      - &skip-if
        pattern: "@$_($$$_)"
        signature: (condition, reason)
        where: "@callee = 'unittest.skipIf' and $MARKS and $IS_BOOL"
        replace: pytest.mark.skipif($CONDITION, reason=$REASON)
      - {<<: *skip-if, where: "@callee = 'unittest.skipIf' and $MARKS", replace: "pytest.mark.skipif(bool($CONDITION), reason=$REASON)"}
      - {<<: *skip-if, where: "@callee = 'unittest.skipUnless' and $MARKS", replace: "pytest.mark.skipif(not $CONDITION, reason=$REASON)"}
      - match: decorator_list/*[@resolved = 'unittest.expectedFailure']
        let: {IS_BOOL: true()}
        where: $MARKS
        replace: pytest.mark.xfail(strict=True)
    tests:
      - in: "import unittest\n@unittest.skip('slow')\n@unittest.expectedFailure\ndef test(self): ..."
        out: "import unittest\nimport pytest\n@pytest.mark.skip(reason='slow')\n@pytest.mark.xfail(strict=True)\ndef test(self): ..."
      - in: "from unittest import skipIf, skipUnless\n@skipIf(a < b, 'old')\n@skipIf(name, reason='set')\n@skipUnless(a or b, why)\nclass T: ..."
        out: >-
          from unittest import skipIf, skipUnless

          import pytest

          @pytest.mark.skipif(a < b, reason='old')

          @pytest.mark.skipif(bool(name), reason='set')

          @pytest.mark.skipif(not (a or b), reason=why)

          class T: ...
      - {in: "import unittest\n@unittest.skip('slow')\ndef setUp(self): ..."}
      - {in: "import unittest\n@wrap\n@unittest.skip('slow')\ndef test(self): ..."}

  # ---- Classes

  - id: plain-class
    description: Use a plain class, with pytest's names for setting up and tearing down.
    unsafe: Other modules may derive from the class, and unittest no longer finds it.
    pattern: "class $NAME($BASE): $$$BODY"
    vars:
      hooks: {setUp: setup_method, tearDown: teardown_method, setUpClass: setup_class, tearDownClass: teardown_class}
    # pytest finds it by its name, and it must need nothing that it inherits.
    where: >-
      $BASE/@resolved = 'unittest.TestCase' and starts-with($NAME, 'Test') and not(//p:ClassDef/bases/*/@id = $NAME)
      and not(.//p:Name/@id = 'super' or body/*/@name = '__init__' or .//@resolved[starts-with(., 'unittest.skip') or . = 'unittest.expectedFailure'])
      and not(.//p:Name[@id = 'self' or @id = 'cls'][not(../parent::p:Attribute)])
      and not(.//p:Attribute[value/*[@id = 'self' or @id = 'cls']][ctx/p:Load]
        [not(@attr = current()/@shadows or @attr = current()//p:Attribute[ctx/p:Store]/@attr) or @attr = $hooks])
    each:
      BODY:
        rules:
          - pattern: "def $HOOK($$$PARAMETERS): $$$STATEMENTS"
            where: $HOOK = $hooks
            let: {RENAMED: "lookup($hooks, $HOOK)"}
            replace: "def $RENAMED($$$PARAMETERS): $$$STATEMENTS"
    replace: "class $NAME: $$$BODY"
    tests:
      - in: "import unittest\nclass TestA(unittest.TestCase):\n    def setUp(self):\n        self.a = 1\n    def test(self):\n        assert self.a"
        out: "import unittest\nclass TestA:\n    def setup_method(self):\n        self.a = 1\n    def test(self):\n        assert self.a"
      - {in: "import unittest\nclass TestA(unittest.TestCase):\n    def test(self):\n        self.addCleanup(f)"}
      - {in: "import unittest\nclass ATest(unittest.TestCase): ..."}
