# Rules that bring code up to Python 3.11.
#
# A rule changes no behaviour, and its comment says what makes that so. Where the same
# rewrite is usually right but cannot be proved, a twin marked `unsafe` takes the rest.
#
# Three habits keep the rules safe:
# - What the old code names is tested with @resolved or @callee, which see through import
#   aliases and are absent under shadowing.
# - What the new code names is reached through the old code's own module, as $M, or else is
#   tested against @shadows, where "*" stands for whatever `import *` may have brought.
# - A name that the module itself assigns or mocks is in @patched, and is left alone.
#
# A rule that reads outside the node that it matches starts a new walk, so few do.
rules:
  # ---- Formatting
  #
  # These rules work on the text of the literal, and so keep its quotes, escapes and lines.
  # Each first restates it as a TEMPLATE for str.format, whose fields then take the VALUES.
  # They come first because source() gives code as it was before any rule changed it.

  - &f-string
    id: f-string
    description: Use an f-string rather than format on a literal.
    # format evaluates every argument before it formats any, and an f-string takes them in
    # turn. That cannot be seen if all but the one formatted first are constants or bound
    # names that no other code assigns.
    match: >-
      p:Call[func/p:Attribute/@attr = 'format'][func/*/value/p:Constant/@type = 'str'][not(keywords/*[not(@arg)])]
        [count(args/* | keywords/*) <= 100]
    where: $FITS and not($UNSTEADY)
    vars: &quotes {quotes: "\"'"}
    let:
      LITERAL: source(func/*/value/*)
      TEMPLATE: $LITERAL
      VALUES: args/* | keywords/*/value/*
      UNSTEADY: >-
        ($VALUES[not(starts-with($ORDER, concat('<', @lineno, ':', @col_offset, '>')))] | $REPEATED)
          [not(self::p:Constant or self::p:Name[@pure][not(@id = //p:Global/names/item or @id = //p:Nonlocal/names/item)])]
      <<:
        - &literal
          # The literal has no comment between its pieces, and no escape that stands for a brace or a percent sign.
          PLAIN: >-
            $LITERAL and not(ancestor::p:JoinedStr) and matches($PIECES, '^[\s\\\x22\x27]*$')
            and not(matches($LITERAL, '(?i)％|\\(N\{|[{}%]|(x|u00|u000000)(7b|7d|25)|17[35]|0?45)'))
          # The closing quote of each piece, and what lies between.
          PIECES: >-
            replace-each($LITERAL,
              '(?s)[rRuU]?(?:"""(?:[^\\]|\\.)*?"""|\x27{3}(?:[^\\]|\\.)*?\x27{3}|"(?:[^\\"]|\\.)*"|\x27(?:[^\\\x27]|\\.)*\x27)',
              substring(group(0), string-length(group(0))))
        - &format
          # The quote that is free for strings within a field.
          FREE: translate($quotes, $PIECES, '')
          # The value that each field takes, as <its line:its column>.
          ORDER: >-
            replace-each($TEMPLATE, '(?:[^{}]|\{\{|\}\})*(?:(\{)(\w*)[^{}]*\}|$)', concat(translate(group(1), '{', '<'),
              string-join($VALUES[group(1)][../../@arg = group(2) or not(../parent::p:keyword)
                and (position() = group(2) + 1 or group(2) = '' and position() = match-number())]/@*[name() = 'lineno' or name() = 'col_offset'], ':'),
              translate(group(1), '{', '>')))
          # Every field reads the same in an f-string, and Python 3.11 allows every value there.
          FITS: >-
            $PLAIN and $VALUES
            and matches($TEMPLATE, '^(?:[^{}]|\{\{|\}\}|\{\w*(?:\.(?:_?[A-Za-z]\w*|__\w+__))*(?:![rsa])?(?::[^{}\\\x22\x27\n]*)?\})*$')
            and not(matches($TEMPLATE, '\{\w*(\.\w+)*\.(False|None|True|and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)\b'))
            and not(matches($TEMPLATE, '\{\w*\.') and $VALUES[not(self::p:Name | self::p:Attribute | self::p:Call | self::p:Subscript)])
            and not(matches($TEMPLATE, '\{\d') and matches(replace($TEMPLATE, '\{\{', ''), '\{[.!:}]'))
            and not($VALUES[self::p:Starred | self::p:GeneratorExp | descendant-or-self::p:JoinedStr | descendant-or-self::p:Lambda
              | descendant-or-self::p:NamedExpr | descendant-or-self::p:Yield | descendant-or-self::p:YieldFrom])
            and not($VALUES[matches(source(), '[\\\n#{}]|".*\x27|\x27.*"') or not($FREE) and matches(source(), '["\x27]')])
            and not(contains($ORDER, '<>')) and not($VALUES[not(contains($ORDER, concat('<', @lineno, ':', @col_offset, '>')))])
            and not($REPEATED[not(self::p:Name | self::p:Constant | self::p:Attribute[not(.//p:Call)])])
          REPEATED: >-
            $VALUES[contains(substring-after($ORDER, concat('<', @lineno, ':', @col_offset, '>')), concat('<', @lineno, ':', @col_offset, '>'))]
          FILLED: >-
            replace-each($TEMPLATE, '((?:[^{}]|\{\{|\}\})*)(?:(\{)(\w*)([^{}]*\})|$)', concat(group(1), group(2),
              translate(source($VALUES[group(2)][../../@arg = group(3) or not(../parent::p:keyword)
                and (position() = group(3) + 1 or group(3) = '' and position() = match-number())]), $quotes, concat($FREE, $FREE)),
              group(4)))
          # Each piece that has a brace gets the prefix.
          FSTRING: >-
            replace-each($FILLED,
              '(?s)[uU]?([rR]?)("""(?:[^\\]|\\.)*?"""|\x27{3}(?:[^\\]|\\.)*?\x27{3}|"(?:[^\\"]|\\.)*"|\x27(?:[^\\\x27]|\\.)*\x27)',
              concat(group(1), substring('f', 1, matches(group(2), '[{}]')), group(2)))
    replace: $FSTRING
    tests:
      - {in: 'def f(a, b): return "{0} has {n:>4} {0!r}{{}}\n".format(a, n=b)', out: 'def f(a, b): return f"{a} has {b:>4} {a!r}{{}}\n"'}
      - {in: "def f(b): return '{}-{.real}'.format(self.a, b)", out: "def f(b): return f'{self.a}-{b.real}'"}
      - {in: 'x = r"\d{}".format(f(a["k"]))', out: "x = rf\"\\d{f(a['k'])}\""}
      - {in: 'x = u"\xe9{{a}}{}".format(a)', out: 'x = f"\xe9{{a}}{a}"'}
      - {in: "raise E('no {}'\n        ' here'.format(a))", out: "raise E(f'no {a}'\n        ' here')"}
      - {in: "x = ('a'\n     '{}').format(a)", out: "x = ('a'\n     f'{a}')"}
      - {in: "x = '''a\n{}'''.format(a)", out: "x = f'''a\n{a}'''"}
      - in: x = "{} {}".format(page, page.loads)
      - in: "n = 0\ndef count():\n    global n\nx = '{} {}'.format(a, n)"
      - in: x = "{}{}".format(a, unbound)
      - in: x = "{0}{0}".format(self.next)
      - in: x = "{0}{1}".format(a.b, a.b)
      - in: "def f(a): return '{} {0}'.format(a)"
      - in: x = "{}".format(a, 1)
      - in: x = "{}".format(f(), f())
      - in: x = "{}{}".format(a)
      - in: x = "{}".format(*a)
      - in: x = "{}".format(a, **b)
      - in: x = "{}".format(a=1)
      - in: x = "{:{}}".format(a, 1)
      - in: x = "{0[key]}".format(a)
      - in: x = "{0.__private}".format(a)
      - in: x = "{0.class}".format(a)
      - in: x = "{0.real}".format(a + b)
      - in: x = "\N{EM DASH}{}".format(a)
      - in: x = "\x7b0\x7d{}".format(a)
      - in: x = "{}".format("\n".join(a))
      - in: x = "{}".format(a["it's"])
      - in: "x = '{}'.format(lambda: a)"
      - in: "x = ('{}'  # why\n     'b').format(a)"

  - <<: *f-string
    id: f-string-unproved
    unsafe: An f-string formats each value before it evaluates the next.
    where: $FITS and $UNSTEADY
    tests:
      - {in: 'x = "{} {}".format(page, page.loads)', out: 'x = f"{page} {page.loads}"'}
      - in: x = "{0}{0}".format(next(a))
      - in: x = "{}".format(a)

  - &percent
    id: percent-format
    description: Use an f-string rather than % on a literal.
    # Since 3.11 CPython itself compiles %s, %r and %a on a tuple display to this very f-string.
    # Any other operand must be known not to be a tuple. Without !s a value's __format__ would run.
    match: p:BinOp[op/p:Mod][left/p:Constant/@type = 'str'][count(right/*/elts/*) <= 100]
    where: $PROVED and $FITS
    vars: &percent-vars
      <<: *quotes
      not_tuples: [builtins.ascii, builtins.bin, builtins.bool, builtins.chr, builtins.float, builtins.hex, builtins.id, builtins.int,
        builtins.len, builtins.list, builtins.oct, builtins.ord, builtins.repr, builtins.sorted, builtins.str, builtins.type]
    let: &percent-lets
      <<: [*literal, *format]
      LITERAL: source(left/*)
      VALUES: right/p:Tuple/elts/* | right/*[not(self::p:Tuple)]
      # Until the end, a full-width sign stands for %%.
      ESCAPED: replace(replace($LITERAL, '[{}]', '$0$0'), '%%', '％')
      TEXTS: >-
        replace(replace(replace(replace($ESCAPED,
          '%(?:\((\w+)\))?([sra])', '{$1!$2}'),
          '%(?:\((\w+)\))?(\.\d\d?)([sra])', '{$1!$3:$2}'),
          '%(?:\((\w+)\))?-([1-9]\d?(?:\.\d\d?)?)([sra])', '{$1!$3:<$2}'),
          '%(?:\((\w+)\))?([1-9]\d?(?:\.\d\d?)?)([sra])', '{$1!$3:>$2}')
      CONVERTED: $TEXTS
      TEMPLATE: translate($CONVERTED, '％', '%')
      # Every % has become a field, and there is one for each value.
      COMPLETE: not(contains($CONVERTED, '%')) and $FIELDS = count($VALUES) and not(contains($ESCAPED, '%('))
      FIELDS: string-length(replace($ESCAPED, '[^%]', ''))
      PROVED: >-
        not(contains($TEXTS, '%')) and $COMPLETE
        and right/*[self::p:Tuple or self::p:Constant or self::p:List or self::p:ListComp or @callee = $not_tuples
          or func/p:Attribute[@attr = 'join']/value/p:Constant]
    replace: $FSTRING
    tests:
      - {in: 'x = "%s: %r {%a} 5%%" % (a.b, f(c), d)', out: 'x = f"{a.b!s}: {f(c)!r} {{{d!a}}} 5%"'}
      - {in: 'x = "%-8s|%8s|%.3r" % (a, a, f())', out: 'x = f"{a!s:<8}|{a!s:>8}|{f()!r:.3}"'}
      - {in: 'x = "%s%s" % (f(), f())', out: 'x = f"{f()!s}{f()!s}"'}
      - {in: 'x = "[%s]" % ", ".join(a)', out: "x = f\"[{', '.join(a)!s}]\""}
      - {in: "f('%r is '\n  'not '\n  '%r' % (a,\n          b))", out: "f(f'{a!r} is '\n  'not '\n  f'{b!r}')"}
      - in: x = "%s" % a
      - in: x = "%d" % (a,)
      - in: x = "%s %s" % (a,)
      - in: x = "%s" % (a, a)
      - in: x = "%s" % (*a,)
      - in: x = "%(a)s" % (a,)
      - in: x = "%*s" % (3, a)
      - in: x = "%" "s" % (a,)
      - in: x = "\x25s %s" % (a,)
      - in: x = b"%s" % (a,)

  - <<: *percent
    id: percent-format-unproved
    unsafe: The operand may be a tuple, a value may have its own __format__, and %d takes a float where :d does not.
    where: not($PROVED) and $COMPLETE and $FITS
    let: &numeric-lets
      <<: *percent-lets
      CONVERTED: >-
        replace(replace(replace(replace(replace(replace($TEXTS,
          '(\{\w*)!s\}', '$1}'),
          '(%(?:\(\w+\))?[-+ #0]*\d*(?:\.\d+)?)[iu]', '$1d'),
          '%(?:\((\w+)\))?\.(\d+[doxX])', '{$1:0$2}'),
          '%(?:\((\w+)\))?([+ ]?#?\d*(?:[doxX]|(?:\.\d+)?[eEfFgG]))', '{$1:$2}'),
          '%(?:\((\w+)\))?-([+ ]?#?[1-9]\d*(?:[doxX]|(?:\.\d+)?[eEfFgG]))', '{$1:<$2}'),
          '%(?:\((\w+)\))?0#(\d*[oxX])', '{$1:#0$2}')
    tests:
      - {in: 'x = "<%s>" % a', out: 'x = f"<{a}>"'}
      - {in: 'x = "%s %i %04x %-6.2f %+e" % (a, b, c, d, e)', out: 'x = f"{a} {b:d} {c:04x} {d:<6.2f} {e:+e}"'}
      - in: x = "%s" % (a,)
      - in: x = "%s %s" % pair
      - in: x = "%c" % a

  - id: percent-as-format
    description: Use format rather than % on a literal whose values cannot go in an f-string.
    unsafe: The operand may be a tuple, a value may have its own __format__, and %d takes a float where :d does not.
    vars: *percent-vars
    let:
      <<: *numeric-lets
      OPERAND: right/*
      NAMED: string-length(replace(replace($ESCAPED, '％', ''), '%\(|[^%]', '')) = 0
      LEFT_OVER: $PLAIN and $FIELDS > 0 and not(contains($CONVERTED, '%'))
    cases:
      - match: &percent-as-format p:BinOp[op/p:Mod][left/p:Constant/@type = 'str'][count(right/*/elts/*) <= 100]
        where: $LEFT_OVER and $COMPLETE and not($FITS)
        replace: $TEMPLATE.format($$$VALUES)
      - match: *percent-as-format
        where: $LEFT_OVER and $FIELDS > 1 and not(right/p:Tuple or contains($ESCAPED, '%('))
        replace: $TEMPLATE.format(*$OPERAND)
      - match: *percent-as-format
        where: $LEFT_OVER and $NAMED and not(right/p:Tuple or matches($ESCAPED, '%\(\d'))
        replace: $TEMPLATE.format_map($OPERAND)
    tests:
      - {in: 'x = "%s:%d" % ("\n".join(a), b)', out: 'x = "{}:{:d}".format("\n".join(a), b)'}
      - {in: 'x = "%s %r" % pair', out: 'x = "{} {!r}".format(*pair)'}
      - {in: 'x = "%(a)s {%(b)5.1f}" % vars(c)', out: 'x = "{a} {{{b:5.1f}}}".format_map(vars(c))'}
      - in: x = "%s" % a
      - in: x = "%(a)s %s" % b

  - id: format-numbers
    description: Fields that take the arguments in order need no numbers.
    match: p:Call/func/p:Attribute[@attr = 'format']/value/p:Constant[@type = 'str']
    where: >-
      $PLAIN and matches($LITERAL, '^(?:[^{}]|\{\{|\}\})*(?:\{\d+(?:[.\[!:][^{}\x22\x27]*)?\}(?:[^{}]|\{\{|\}\})*)+$')
      and not(contains(replace-each($LITERAL, '(?:[^{}]|\{\{|\}\})*(?:\{(\d+)[^{}]*\}|$)',
        not(group(1)) or group(1) + 1 = match-number()), 'false'))
    let:
      <<: *literal
      LITERAL: source()
      TEXT: replace($LITERAL, '(\{\{|\}\})|(\{)\d+', '$1$2')
    replace: $TEXT
    tests:
      - {in: 'x = "{0}{{1}} {1!r:>3}".format(*a)', out: 'x = "{}{{1}} {!r:>3}".format(*a)'}
      - in: x = "{1} {0}".format(*a)
      - in: x = "{0} {0}".format(*a)
      - in: x = "{0:{1}}".format(*a)
      - in: x = "{0} {name}".format(*a, **b)

  - id: unicode-prefix
    description: Every string is Unicode, so the u prefix says nothing.
    match: p:Constant[@kind = 'u']
    where: $PLAIN
    let:
      <<: *literal
      LITERAL: source()
      PLAIN: $LITERAL and not(ancestor::p:JoinedStr) and matches($PIECES, '^[\s\\\x22\x27]*$')
      TEXT: >-
        replace($LITERAL,
          '(?s)[uU]?([rR]?(?:"""(?:[^\\]|\\.)*?"""|\x27{3}(?:[^\\]|\\.)*?\x27{3}|"(?:[^\\"]|\\.)*"|\x27(?:[^\\\x27]|\\.)*\x27))', '$1')
    replace: $TEXT
    tests:
      - {in: 'x = u"caf\xe9" u''menu''', out: 'x = "caf\xe9" ''menu'''}
      - {in: "def f():\n    u'''Says\n    more.'''", out: "def f():\n    '''Says\n    more.'''"}
      - in: x = "u"

  # ---- Classes

  - &super
    id: super-without-arguments
    description: Use super() without arguments in a method.
    # super() means the class that is being defined. A decorator, a metaclass, a loop or a
    # second binding could make its name stand for another.
    pattern: super($C, $S)
    where: $METHOD and $PROVED
    let:
      F: func/p:Name
      METHOD: >-
        @callee = 'builtins.super' and $C/self::p:Name and $S/self::p:Name
        and not(ancestor::p:arguments | ancestor::decorator_list | ancestor::returns)
        and ancestor::*[self::p:FunctionDef or self::p:AsyncFunctionDef or self::p:ClassDef or self::p:Lambda
          or self::p:GeneratorExp or self::p:ListComp or self::p:SetComp or self::p:DictComp][1]
          [self::p:FunctionDef or self::p:AsyncFunctionDef]
          [(args/*/posonlyargs/* | args/*/args/*)[1]/@arg = $S/@id]
          [not(@shadows = $C/@id or @shadows = '__class__')]
          /parent::body/parent::p:ClassDef[@name = $C/@id]
      PROVED: >-
        boolean(ancestor::p:ClassDef[1][not(decorator_list/* | keywords/*[not(value/*/@resolved = 'abc.ABCMeta')])]
          /ancestor::*[self::p:Module or self::p:FunctionDef or self::p:AsyncFunctionDef or self::p:ClassDef
            or self::p:For or self::p:AsyncFor or self::p:While][1]
          [self::p:Module or self::p:FunctionDef or self::p:AsyncFunctionDef][not(@rebound = $C/@id)])
    replace: $F()
    tests:
      - in: |
          class A(B):
              def f(self):
                  return super(A, self).f()
        out: |
          class A(B):
              def f(self):
                  return super().f()
      - in: "class A(B):\n    def f(self): return super(B, self).f()"
      - in: "class A(B):\n    def f(self, other): return super(A, other).f()"
      - in: "class A(B):\n    def f(self): return [super(A, self).f() for _ in x]"
      - in: "class A(B):\n    def f(self, A): return super(A, self).f()"
      - in: "class A(B):\n    def f(self): return super(A, self).f()\nA = wrap(A)"
      - in: "@dataclass(slots=True)\nclass A(B):\n    def f(self): return super(A, self).f()"
      - in: "class A(B, metaclass=Copies):\n    def f(self): return super(A, self).f()"
      - in: "for B in c:\n  if B:\n    class A(B):\n      def f(self): return super(A, self).f()"
      - in: "class O:\n  class A(B):\n    def f(self): return super(A, self).f()"

  - <<: *super
    id: super-without-arguments-unproved
    unsafe: A decorator, a metaclass or another binding may make the name stand for another class.
    where: $METHOD and not($PROVED)
    tests:
      - {in: "@final\nclass A(B):\n    def f(self): return super(A, self).f()", out: "@final\nclass A(B):\n    def f(self): return super().f()"}
      - in: "@final\nclass A(B):\n    def f(self): return super(B, self).f()"

  - id: useless-metaclass
    description: __metaclass__ = type has no effect in Python 3.
    # It is still an ordinary name, which code may read. A string that follows would become the docstring.
    pattern: __metaclass__ = type
    where: >-
      value/*/@resolved = 'builtins.type' and (../parent::p:Module or ../parent::p:ClassDef) and targets/*/@uses = 0
      and not(following-sibling::*[1]/self::p:Expr/value/p:Constant)
      and not(//p:Attribute/@attr = '__metaclass__' or //p:Constant/@value = '__metaclass__')
    replace: ""
    tests:
      - {in: "class A:\n    __metaclass__ = type", out: "class A:\n    pass"}
      - in: "type = Meta\n__metaclass__ = type"
      - in: "__metaclass__ = type\ndef make(): return __metaclass__('A', (), {})"
      - in: "class A:\n    __metaclass__ = type\nprint(A.__metaclass__)"
      - in: "class A:\n    __metaclass__ = type\n    'no docstring'"

  - &unittest-alias
    id: unittest-alias
    description: Use the name that a TestCase method still has in Python 3.12.
    # An alias runs TestCase's own method, where the new name would run an override.
    match: p:Attribute[@attr = $renamed][value/p:Name/@id = 'self'][ctx/p:Load]
    where: $PROVED
    vars:
      bases: [unittest.TestCase, unittest.case.TestCase, unittest.IsolatedAsyncioTestCase]
      renamed:
        assertAlmostEquals: assertAlmostEqual
        assertEquals: assertEqual
        assertNotAlmostEquals: assertNotAlmostEqual
        assertNotEquals: assertNotEqual
        assertNotRegexpMatches: assertNotRegex
        assertRaisesRegexp: assertRaisesRegex
        assertRegexpMatches: assertRegex
        assert_: assertTrue
        failIf: assertFalse
        failIfAlmostEqual: assertNotAlmostEqual
        failIfEqual: assertNotEqual
        failUnless: assertTrue
        failUnlessAlmostEqual: assertAlmostEqual
        failUnlessEqual: assertEqual
        failUnlessRaises: assertRaises
    let:
      OLD: string(@attr)
      NEW: lookup($renamed, @attr)
      DEFINED: boolean(//p:ClassDef[@shadows = $OLD] | //p:Attribute[ctx/p:Store][@attr = $OLD])
      PROVED: >-
        ancestor::p:ClassDef[1][bases/*/@resolved = $bases][count(bases/*) = 1]
        and not($DEFINED or //p:ClassDef/@shadows = $NEW or //p:Attribute[ctx/p:Store]/@attr = $NEW)
    replace: self.$NEW
    message: Use $NEW, since Python 3.12 has removed this alias.
    tests:
      - in: "from unittest import TestCase as T\nclass A(T):\n    def f(self): self.assertEquals(1, 2); self.failIf(0)"
        out: "from unittest import TestCase as T\nclass A(T):\n    def f(self): self.assertEqual(1, 2); self.assertFalse(0)"
      - in: "class A(Mine):\n    def f(self): self.assertEquals(1, 2)"
      - in: "import unittest\nclass A(unittest.TestCase):\n    def assert_(self): self.assert_()"
      - in: "import unittest\nclass A(unittest.TestCase):\n    def f(self): self.failIf(0)\nclass B(A):\n    def assertFalse(self, x): pass"

  - <<: *unittest-alias
    id: unittest-alias-unproved
    unsafe: The class may not be a TestCase, or may override the new name.
    where: not($PROVED or $DEFINED) and ancestor::p:ClassDef and not(ancestor::p:FunctionDef/@name = $NEW)
    tests:
      - {in: "class A(Mine):\n    def f(self): self.assertEquals(1, 2)", out: "class A(Mine):\n    def f(self): self.assertEqual(1, 2)"}
      - in: "class A(Mine):\n    def assertEqual(self, a, b): self.assertEquals(a, b)"

  # ---- Leftovers of Python 2

  - id: obsolete-future-import
    description: Remove a __future__ import that has long been the default.
    # It also binds a name, which must have no use. A string that follows would become the docstring.
    match: p:ImportFrom[@module = '__future__']/names/p:alias[@name = $features][@uses = 0]
    where: not(../../following-sibling::*[1]/self::p:Expr/value/p:Constant)
    vars:
      features: [absolute_import, division, generator_stop, generators, nested_scopes, print_function, unicode_literals, with_statement]
    replace: ""
    tests:
      - {in: "from __future__ import division, print_function\nx = 1", out: "x = 1"}
      - {in: "from __future__ import annotations, division", out: "from __future__ import annotations"}
      - in: "from __future__ import division\nprint(division)"
      - in: "from __future__ import division\n__all__ = ['division']"
      - in: "from __future__ import division\n'no docstring'"

  - &version-block
    id: outdated-version-block
    description: Keep only the branch that Python 3.11 and later take.
    # In a function or a class even dead code decides which names are local, and whether it is a generator.
    match: p:If[test//*/@resolved = $versions]
    where: $DECIDED and not($NESTED)
    vars:
      versions: [sys.version_info, six.PY2, six.PY3]
      holds: [Gt, GtE]
      fails: [Lt, LtE]
    let:
      TEST: test/*[not(op/p:Not)] | test/p:UnaryOp[op/p:Not]/operand/*
      OPERATOR: local-name($TEST[count(ops/*) = 1]/ops/*)
      # A tuple such as (3, 8), which is less than the whole version of any such Python.
      OLDER: >-
        $TEST/left/*/@resolved = 'sys.version_info' and $TEST/comparators/p:Tuple[not(elts/*[not(@type = 'int')])]
          [elts/*[1]/@value < 3 or elts/*[1]/@value = 3 and (count(elts/*) = 1 or elts/*[2]/@value < 11 or elts/*[2]/@value = 11 and count(elts/*) = 2)]
      # What sys.version_info[0] or its .major is compared with, if that is 2 or 3.
      MAJOR: >-
        concat($OPERATOR, $TEST[left/*[value/*/@resolved = 'sys.version_info'][@attr = 'major' or slice/*[@type = 'int']/@value = 0]]
          /comparators/*[@type = 'int']/@value)
      IS_TRUE: $TEST/@resolved = 'six.PY3' or $OLDER and $OPERATOR = $holds or matches($MAJOR, '^(Eq3|GtE3|Gt2|NotEq2)$')
      IS_FALSE: $TEST/@resolved = 'six.PY2' or $OLDER and $OPERATOR = $fails or matches($MAJOR, '^(Eq2|Lt3|LtE2|NotEq3)$')
      DECIDED: ($IS_TRUE or $IS_FALSE) and not(ancestor::*/@patched = $versions)
      NESTED: boolean(ancestor::p:FunctionDef | ancestor::p:AsyncFunctionDef | ancestor::p:ClassDef)
      TAKEN: $IS_TRUE != boolean(test/p:UnaryOp)
      LIVE: body[$TAKEN]/* | orelse[not($TAKEN)]/*
    replace: $LIVE
    tests:
      - {in: "import sys\nif sys.version_info >= (3, 8):\n    a()\n    b()\nelse:\n    c()", out: "import sys\na()\nb()"}
      - {in: "import sys\nif sys.version_info[0] == 2:\n    a()\nelif x:\n    b()", out: "import sys\nif x:\n    b()"}
      - {in: "import six\nif not six.PY3:\n    a()\nb()", out: "import six\nb()"}
      - {in: "import sys\ndef f(): pass\nif sys.version_info < (3,): a()\nelse: 'b'", out: "import sys\ndef f(): pass\n'b'"}
      - in: "import sys\nif sys.version_info >= (3, 12): a()"
      - in: "import sys\nif sys.version_info < (3, 11, 4): a()"
      - in: "import sys\nif sys.version_info[:2] > (3, 11): a()"
      - in: "import sys\nif sys.version_info == (3,): a()"
      - in: "import six\ndef f():\n    if six.PY2: yield"

  - <<: *version-block
    id: outdated-version-block-unproved
    unsafe: The dead branch may be what makes a name local, or the function a generator.
    where: $DECIDED and $NESTED
    tests:
      - {in: "import six\ndef f():\n    if six.PY2:\n        return 2\n    return 3", out: "import six\ndef f():\n    return 3"}
      - in: "import six\nif six.PY2: a()"

  - id: builtin-import
    description: This name is a builtin, and needs no import.
    unsafe: Another module may import the name from this one.
    match: /p:Module/body/p:ImportFrom[@level = 0]/names/p:alias[not(@asname)][concat(../../@module, '.', @name) = $builtins]
    where: not(ancestor::*/@rebound = @name or ancestor::*/@shadows = '*' or //p:Constant/@value = current()/@name)
    vars:
      builtins: [builtins.ascii, builtins.bytes, builtins.chr, builtins.dict, builtins.filter, builtins.hex, builtins.input,
        builtins.int, builtins.isinstance, builtins.list, builtins.map, builtins.max, builtins.min, builtins.next, builtins.object,
        builtins.oct, builtins.open, builtins.pow, builtins.range, builtins.round, builtins.str, builtins.super, builtins.zip, io.open,
        six.callable, six.next, six.moves.filter, six.moves.input, six.moves.map, six.moves.range, six.moves.zip]
    replace: ""
    tests:
      - {in: "from six.moves import queue, range", out: from six.moves import queue}
      - in: from builtins import open as builtin_open
      - in: "from io import open\n__all__ = ['open']"

  # ---- Annotations

  - id: quoted-annotation
    description: A name in a postponed annotation needs no quotes.
    match: (annotation | returns)/p:Constant[@type = 'str']
    where: >-
      /p:Module/body/p:ImportFrom[@module = '__future__']/names/*/@name = 'annotations'
      and matches(@value, '^([A-Za-z]\w*\.)*([A-Z]\w*|bool|bytes|dict|float|int|list|object|set|str|tuple|type)$')
      and not(matches(@value, '\b(as|async|class|def|from|global|if|import|in|is|lambda|not|or|pass|return|try|with|None|True|False)\.'))
    let: {NAME: string(@value)}
    replace: $NAME
    tests:
      - {in: "from __future__ import annotations\ndef f(a: 'm.A') -> 'None': ...", out: "from __future__ import annotations\ndef f(a: m.A) -> None: ..."}
      - in: "def f(a: 'A'): ..."
      - in: "from __future__ import annotations\nx: Literal['A']"

  - &optional
    id: optional-as-union
    description: Write Optional[X] as X | None in annotations.
    # Not all that Optional takes has a | operator, and even a postponed annotation may be evaluated.
    match: p:Subscript[value/*/@resolved = 'typing.Optional'][ctx/p:Load]
    where: $WRITABLE and count($MEMBERS) = 1 and $PROVED
    vars: &types
      types: [builtins.bool, builtins.bytearray, builtins.bytes, builtins.complex, builtins.dict, builtins.float, builtins.frozenset,
        builtins.int, builtins.list, builtins.object, builtins.set, builtins.str, builtins.tuple, builtins.type, builtins.Exception,
        builtins.BaseException, collections.abc.Callable, collections.abc.Iterable, collections.abc.Iterator, collections.abc.Mapping,
        collections.abc.Sequence, datetime.date, datetime.datetime, datetime.timedelta, decimal.Decimal, pathlib.Path, typing.Any,
        typing.Callable, typing.Dict, typing.FrozenSet, typing.Iterable, typing.Iterator, typing.List, typing.Literal, typing.Mapping,
        typing.Optional, typing.Sequence, typing.Set, typing.Text, typing.Tuple, typing.Type, typing.Union]
    let: &members
      MEMBERS: slice/p:Tuple/elts/* | slice/*[not(self::p:Tuple)]
      WRITABLE: >-
        not($MEMBERS[not(self::p:Name | self::p:Attribute | self::p:Subscript | op/p:BitOr or @type = 'NoneType')])
        and not($MEMBERS[1]/self::p:Constant) and not(../parent::p:BinOp/*/p:Constant/@type = 'str')
      # Each member is None, a union, a known type, or a plain class of the module.
      PROVED: >-
        (ancestor::annotation or ancestor::returns)
        and not($MEMBERS[not(self::p:Constant or op/p:BitOr or @resolved = $types or self::p:Subscript/value/*/@resolved = $types
          or self::p:Name[@id = /p:Module/body/p:ClassDef[not(bases/* | keywords/* | decorator_list/*)]/@name]
            [not(@id = /p:Module/@rebound or @id = ancestor::*[not(self::p:Module)]/@shadows)])])
    replace: $MEMBERS | None
    tests:
      - {in: "import typing as t\nx: t.Optional[int]", out: "import typing as t\nx: int | None"}
      - in: "from typing import Optional\nclass A: pass\ndef f() -> Optional[A]: ..."
        out: "from typing import Optional\nclass A: pass\ndef f() -> A | None: ..."
      - in: "from __future__ import annotations\nfrom typing import Optional\nx: Optional[Lock]"
      - in: "from typing import Optional\nx: Optional['int']"
      - in: "from typing import Optional\nx: Optional[None]"
      - in: "from typing import Optional\nx: Optional[int] | 'A'"
      - in: "from typing import Optional\nx = Optional[int]"
      - in: "from mine import Optional\nx: Optional[int]"

  - <<: *optional
    id: optional-as-union-unproved
    unsafe: The type may have no | operator, and code may inspect the result.
    where: $WRITABLE and count($MEMBERS) = 1 and not($PROVED)
    tests:
      - {in: "from typing import Optional\nx: Optional[Lock]", out: "from typing import Optional\nx: Lock | None"}
      - in: "from typing import Optional\nx: Optional['Lock']"

  - &union
    id: union-operator
    description: Write Union[A, B] as A | B in annotations.
    match: p:Subscript[value/*/@resolved = 'typing.Union'][ctx/p:Load]
    where: $WRITABLE and count($MEMBERS) > 1 and $PROVED
    vars: *types
    let: *members
    each: {MEMBERS: {join: $LEFT | $RIGHT}}
    replace: $MEMBERS
    tests:
      - {in: "from typing import Union as U\nx: U[int, str, None]", out: "from typing import Union as U\nx: int | str | None"}
      - in: "from typing import Union\nx: Union[int, 'A']"
      - in: "from typing import Union\nx: Union[None, None]"
      - in: "from typing import Union\nx: Union[int, Lock]"

  - <<: *union
    id: union-operator-unproved
    unsafe: A type may have no | operator, and code may inspect the result.
    where: $WRITABLE and count($MEMBERS) > 1 and not($PROVED)
    tests:
      - {in: "from typing import Union\nKey = Union[int, Lock]", out: "from typing import Union\nKey = int | Lock"}
      - in: "from typing import Union\nx: Union[int, 'A']"

  - &generics
    id: builtin-generics
    description: Use list, dict, set, frozenset, tuple and type in annotations.
    # Only typing's own aliases can be joined to a string with |.
    match: p:expr[@resolved = $builtins][ctx/p:Load]
    where: $WRITABLE and (ancestor::annotation or ancestor::returns)
    vars:
      builtins: {typing.List: list, typing.Dict: dict, typing.Set: set, typing.FrozenSet: frozenset, typing.Tuple: tuple, typing.Type: type}
    let:
      NEW: lookup($builtins, @resolved)
      WRITABLE: >-
        not(ancestor::*/@shadows = $NEW or ancestor::*/@shadows = '*' or ancestor::*/@patched = @resolved or ancestor::p:MatchValue
          or ancestor::p:MatchMapping or ancestor::p:BinOp/*/p:Constant/@type = 'str')
    replace: $NEW
    message: Use the builtin $NEW.
    tests:
      - in: "import typing as t\nfrom typing import List as L\ndef f(a: L[int]) -> t.Dict[str, t.FrozenSet]: ..."
        out: "import typing as t\nfrom typing import List as L\ndef f(a: list[int]) -> dict[str, frozenset]: ..."
      - in: "from typing import Type\nclass A:\n    type: Type[int] = int"
      - in: "from typing import List\nx: List[int] | 'A'"
      - in: "from typing import List\nAlias = List[int]"
      - in: "from mine import List\nx: List[int]"

  - <<: *generics
    id: builtin-generics-unproved
    unsafe: Outside an annotation, code may tell list[int] from List[int].
    where: $WRITABLE and not(ancestor::annotation or ancestor::returns) and parent::value/parent::p:Subscript
    tests:
      - {in: "from typing import List\nAlias = List[int]", out: "from typing import List\nAlias = list[int]"}
      - in: "from typing import List\nif origin is List: pass"

  - id: unpack-operator
    description: Write Unpack[Ts] as *Ts in a subscript.
    unsafe: The operand must be a TypeVarTuple or a tuple type.
    match: slice/p:Tuple/elts/p:Subscript[value/*/@resolved = 'typing.Unpack'][not(slice/p:Constant)]
    let: {TYPES: slice/*}
    replace: "*$TYPES"
    tests:
      - {in: "from typing import Unpack\nx: tuple[int, Unpack[Ts]]", out: "from typing import Unpack\nx: tuple[int, *Ts]"}
      - in: "from typing import Unpack\ndef f(**options: Unpack[Options]): ..."

  - id: typing-import
    description: These classes of the typing module are those of collections.abc.
    unsafe: They are other objects at run time, which code may compare or subclass.
    vars:
      abstract: &abstract [AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Callable, Collection, Container,
        Coroutine, Generator, Hashable, ItemsView, Iterable, Iterator, KeysView, Mapping, MappingView, MutableMapping,
        MutableSequence, MutableSet, Reversible, Sequence, Sized, ValuesView]
    let: {MOVED: "names/*[@name = $abstract]", KEPT: "names/*[not(@name = $abstract)]"}
    cases:
      - match: &typing-import p:ImportFrom[@module = 'typing'][@level = 0][names/*/@name = $abstract]
        where: $KEPT
        replace: |
          from collections.abc import $$$MOVED
          from typing import $$$KEPT
      - match: *typing-import
        replace: from collections.abc import $$$MOVED
    tests:
      - {in: "from typing import Any, Mapping", out: "from collections.abc import Mapping\nfrom typing import Any"}
      - {in: "from typing import Sized as S", out: "from collections.abc import Sized as S"}
      - in: from typing import Any, Set

  - id: named-tuple-class
    description: Write a NamedTuple as a class.
    unsafe: In a class the annotations may be postponed, and the class gets a qualified name.
    pattern: $NAME = $BASE($LABEL, [$$$FIELDS])
    where: >-
      $BASE/@resolved = 'typing.NamedTuple' and $NAME/@id = $LABEL/@value and $FIELDS
      and not($FIELDS[not(self::p:Tuple[count(elts/*) = 2]/elts/*[1][@type = 'str'][matches(@value, '^[A-Za-z]\w*$')])])
    each: {FIELDS: {rules: [{pattern: "($KEY, $TYPE)", let: {FIELD: string($KEY/@value)}, replace: "$FIELD: $TYPE"}]}}
    replace: |
      class $NAME($BASE):
          $$$FIELDS
    tests:
      - {in: "import typing\nP = typing.NamedTuple('P', [('x', int), ('y', str)])", out: "import typing\nclass P(typing.NamedTuple):\n    x: int\n    y: str"}
      - in: "import typing\nP = typing.NamedTuple('Point', [('x', int)])"

  - id: typed-dict-class
    description: Write a TypedDict as a class.
    unsafe: In a class the annotations may be postponed, and the class gets a qualified name.
    pattern: $NAME = $BASE($LABEL, {$$$FIELDS}, $$$OPTIONS)
    where: >-
      $BASE/@resolved = 'typing.TypedDict' and $NAME/@id = $LABEL/@value and count(value/*/args/*) = 2 and value/*/args/p:Dict/keys/*
      and not(value/*/args/p:Dict/keys/*[not(@type = 'str' and matches(@value, '^_?[A-Za-z]\w*$'))
        or matches(@value, '^(False|None|True|and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)$')])
    each: {FIELDS: {rules: [{pattern: "$KEY: $TYPE", let: {FIELD: string($KEY/@value)}, replace: "$FIELD: $TYPE"}]}}
    replace: |
      class $NAME($BASE, $$$OPTIONS):
          $$$FIELDS
    tests:
      - in: "from typing import TypedDict\nD = TypedDict('D', {'x': int}, total=False)"
        out: "from typing import TypedDict\nclass D(TypedDict, total=False):\n    x: int"
      - in: "from typing import TypedDict\nD = TypedDict('D', {'class': int})"
      - in: "from typing import TypedDict\nD = TypedDict('D', {'a-b': int})"

  # ---- Old names

  - &alias
    id: typing-text
    description: typing.Text is str.
    # In a case clause a dotted name is a value, where a plain name would capture.
    match: p:expr[@resolved = $aliases][ctx/p:Load]
    where: >-
      not(ancestor::*/@shadows = $NEW or ancestor::*/@shadows = '*' or ancestor::*/@patched = @resolved
        or ../parent::p:MatchValue or ../parent::p:MatchMapping)
      and ends-with(@resolved, concat('.', @id, @attr))
    vars: {aliases: {typing.Text: str}}
    let: {NEW: "lookup($aliases, @resolved)"}
    replace: $NEW
    tests:
      - {in: "from typing import Text\nx: Text", out: "from typing import Text\nx: str"}
      - in: "from tkinter import Text\nx: Text"

  - <<: *alias
    id: os-error-alias
    description: This exception is OSError under an old name.
    vars:
      aliases: {builtins.IOError: OSError, builtins.EnvironmentError: OSError, os.error: OSError, mmap.error: OSError,
        resource.error: OSError, select.error: OSError, socket.error: OSError}
    tests:
      - {in: "raise IOError('lost')", out: "raise OSError('lost')"}
      - {in: "import socket as s\ntry: f()\nexcept s.error: pass", out: "import socket as s\ntry: f()\nexcept OSError: pass"}
      - in: "def f(socket): raise socket.error"
      - in: "class OSError(IOError): pass"
      - in: "import socket\nmatch kind:\n    case socket.error: pass"
      - in: "import socket\nsocket.error = Mine\nraise socket.error"

  - <<: *alias
    id: timeout-error-alias
    description: This exception is the builtin TimeoutError under another name.
    match: p:Attribute[@resolved = $aliases][ctx/p:Load]
    vars:
      aliases: {socket.timeout: TimeoutError, asyncio.TimeoutError: TimeoutError, asyncio.exceptions.TimeoutError: TimeoutError,
        concurrent.futures.TimeoutError: TimeoutError}
    tests:
      - {in: "import asyncio\nraise asyncio.TimeoutError", out: "import asyncio\nraise TimeoutError"}
      - in: "import socket\nfrom multiprocessing import TimeoutError\nraise socket.timeout"
      - in: "import socket\nwith mock.patch('socket.timeout'): raise socket.timeout"

  - id: repeated-exception
    description: An except clause names the same exception twice.
    # Reading a name has no effect, and the first of the two matches whatever the second would.
    match: p:ExceptHandler/type/p:Tuple[not(elts/*[not(self::p:Name)])]
    where: $REPEATS
    let: {REPEATS: "elts/*[@id = preceding-sibling::*/@id]"}
    each: {REPEATS: {rules: [{match: "*", replace: ""}]}}
    tests:
      - {in: "try: f()\nexcept (A, B, A, A): pass", out: "try: f()\nexcept (A, B): pass"}
      - in: x = (A, A)

  - id: single-exception-tuple
    description: One exception needs no tuple.
    # A name could hold a tuple, which is allowed alone but not within another.
    pattern: ($X,)
    where: parent::type and ($X/@id = 'OSError' or $X/@id = 'TimeoutError' or starts-with($X/@resolved, 'builtins.'))
    replace: $X
    tests:
      - {in: "try: f()\nexcept (KeyError,): pass", out: "try: f()\nexcept KeyError: pass"}
      - in: "try: f()\nexcept (*errors,): pass"

  - id: collections-abc
    description: The abstract classes have moved to collections.abc.
    # The old name raises since 3.10. Code that expects that, under try or with, keeps its fallback.
    pattern: $M.$NAME
    where: >-
      $M/@resolved = 'collections' and ($NAME = $abstract or $NAME = 'Set') and ctx/p:Load
      and not(ancestor::*/@shadows = 'collections' or ancestor::*/@patched = @resolved or ancestor::body/parent::p:Try | ancestor::p:With)
    vars: {abstract: *abstract}
    replace: collections.abc.$NAME
    imports: [import collections.abc]
    tests:
      - in: "import collections as c\nisinstance(x, c.Mapping)"
        out: "import collections as c\nimport collections.abc\nisinstance(x, collections.abc.Mapping)"
      - in: "import collections\ncollections.OrderedDict()"
      - in: "import collections as c\ncollections = []\nc.Mapping"
      - in: "import collections\ntry: Base = collections.Mapping\nexcept AttributeError: Base = dict"

  - id: collections-abc-import
    description: The abstract classes have moved to collections.abc.
    vars: {abstract: *abstract}
    let: {MOVED: "names/*[@name = $abstract or @name = 'Set']", KEPT: "names/*[not(@name = $abstract or @name = 'Set')]"}
    cases:
      - match: &collections-abc-import p:ImportFrom[@module = 'collections'][@level = 0][not(ancestor::body/parent::p:Try | ancestor::p:With)]
        where: $MOVED and $KEPT
        replace: |
          from collections import $$$KEPT
          from collections.abc import $$$MOVED
      - match: *collections-abc-import
        where: $MOVED
        replace: from collections.abc import $$$MOVED
    tests:
      - {in: "from collections import Mapping, Set as S", out: "from collections.abc import Mapping, Set as S"}
      - {in: "from collections import Mapping, deque", out: "from collections import deque\nfrom collections.abc import Mapping"}
      - in: from collections import deque
      - in: from .collections import Mapping
      - in: "try: from collections import Mapping\nexcept ImportError: Mapping = dict"

  - id: moved-module
    description: This module is in the standard library under another name.
    unsafe: The old module is another object, which may be a newer backport or be patched apart.
    match: p:ImportFrom[@level = 0][@module = $modules][not(ancestor::body/parent::p:Try)]
    where: not(names/*/@name = 'mock')
    vars:
      modules:
        mock: unittest.mock
        mock.mock: unittest.mock
        xml.etree.cElementTree: xml.etree.ElementTree
        six.moves.collections_abc: collections.abc
        six.moves.configparser: configparser
        six.moves.http_client: http.client
        six.moves.queue: queue
        six.moves.urllib.error: urllib.error
        six.moves.urllib.parse: urllib.parse
        six.moves.urllib.request: urllib.request
        six.moves.urllib_parse: urllib.parse
    let: {NEW: "lookup($modules, @module)", NAMES: names/*}
    build: <p:ImportFrom module="$NEW" level="0"><names>$NAMES</names></p:ImportFrom>
    tests:
      - {in: "from mock import Mock, patch as p", out: "from unittest.mock import Mock, patch as p"}
      - {in: "from six.moves.urllib.parse import quote", out: "from urllib.parse import quote"}
      - in: from .mock import Mock

  - id: mock-import
    description: The mock package is in the standard library.
    unsafe: The package may be a newer backport than unittest.mock.
    pattern: [import mock, from mock import mock]
    where: not(ancestor::body/parent::p:Try)
    replace: from unittest import mock
    tests:
      - {in: import mock, out: from unittest import mock}
      - in: "try: import mock\nexcept ImportError: from unittest import mock"

  - id: c-element-tree
    description: cElementTree is a deprecated name for ElementTree.
    unsafe: The old module is another object, which may be patched apart.
    pattern: [import xml.etree.cElementTree as $NAME, from xml.etree import cElementTree as $NAME]
    replace: from xml.etree import ElementTree as $NAME
    tests:
      - {in: import xml.etree.cElementTree as ET, out: from xml.etree import ElementTree as ET}
      - in: import xml.etree.cElementTree

  - id: datetime-utc
    description: Use datetime.UTC.
    pattern: $M.timezone.utc
    where: $M/@resolved = 'datetime' and ctx/p:Load and not(ancestor::*/@patched = $names)
    vars: {names: [datetime.UTC, datetime.timezone]}
    replace: $M.UTC
    tests:
      - {in: "import datetime as dt\nnow(dt.timezone.utc)", out: "import datetime as dt\nnow(dt.UTC)"}
      - in: "from django import utils\nutils.timezone.utc"
      - in: "import datetime\ndatetime.UTC = datetime.timezone.utc"

  - id: datetime-utc-import
    description: Use datetime.UTC.
    unsafe: The module gains the global UTC, and may lose timezone, which another module may import or patch.
    match: p:Attribute[@resolved = 'datetime.timezone.utc'][ctx/p:Load][value/p:Name]
    where: not(ancestor::*/@shadows = 'UTC' or ancestor::*/@shadows = '*' or ancestor::p:MatchValue or ancestor::p:MatchMapping)
    replace: UTC
    imports: [from datetime import UTC]
    tests:
      - {in: "from datetime import timezone\nnow(timezone.utc)", out: "from datetime import timezone\nfrom datetime import UTC\nnow(UTC)"}
      - in: "from datetime import timezone\nUTC = timezone.utc"

  - &renamed
    id: logging-warning
    description: logging.warn is a deprecated name for logging.warning.
    pattern: $M.$OLD
    where: >-
      @resolved = $renamed and ctx/p:Load
      and not(ancestor::*/@patched = @resolved or ancestor::*/@patched = concat($M/@resolved, '.', $NEW))
    vars: {renamed: {logging.warn: warning}}
    let: {NEW: "lookup($renamed, @resolved)"}
    replace: $M.$NEW
    tests:
      - {in: "import logging as log\nlog.warn('low')", out: "import logging as log\nlog.warning('low')"}
      - in: "import warnings as logging\nlogging.warn('low')"
      - in: "import logging\nlogging.warn = seen.append\nlogging.warn('low')"
      - in: "import logging\nsetattr(logging, 'warning', logging.warn)"

  - <<: *renamed
    id: threading-current-thread
    description: This is a deprecated name for current_thread or active_count.
    vars: {renamed: {threading.currentThread: current_thread, threading.activeCount: active_count}}
    tests:
      - {in: "import threading\nthreading.currentThread()", out: "import threading\nthreading.current_thread()"}
      - in: QThread.currentThread()

  - <<: *renamed
    id: safe-config-parser
    description: Python 3.12 has removed SafeConfigParser, an old name for ConfigParser.
    unsafe: It is a subclass, which isinstance and type can tell apart.
    vars: {renamed: {configparser.SafeConfigParser: ConfigParser}}
    tests:
      - {in: "import configparser as c\nc.SafeConfigParser()", out: "import configparser as c\nc.ConfigParser()"}
      - in: "import ConfigParser\nConfigParser.SafeConfigParser()"

  # ---- six

  - id: six-string-types
    description: In a class test, these tuples of six have one member.
    pattern: $F($X, $TYPES)
    where: >-
      $TYPES/@resolved = $classes and (@callee = 'builtins.isinstance' or @callee = 'builtins.issubclass')
      and not(ancestor::*/@shadows = $NEW or ancestor::*/@shadows = '*' or ancestor::*/@patched = $classes)
    vars: &six-classes {classes: {six.string_types: str, six.integer_types: int, six.class_types: type}}
    let: {NEW: "lookup($classes, $TYPES/@resolved)"}
    replace: $F($X, $NEW)
    tests:
      - {in: "import six\nisinstance(x, six.string_types)", out: "import six\nisinstance(x, str)"}
      - in: "import six\nisinstance(six.string_types, tuple)"

  - id: six-type-tuple
    description: This tuple of six has one member.
    match: p:expr[@resolved = $classes][ctx/p:Load]
    where: not(ancestor::*/@shadows = $NEW or ancestor::*/@shadows = '*' or ancestor::*/@patched = @resolved or ancestor::p:MatchValue | ancestor::p:MatchMapping)
    vars: *six-classes
    let: {NEW: "lookup($classes, @resolved)"}
    replace: ($NEW,)
    tests:
      - {in: "import six\nkinds = six.string_types + (bytes,)", out: "import six\nkinds = (str,) + (bytes,)"}
      - in: "import six\ndef f(str): return six.string_types"

  - <<: *alias
    id: six-builtin
    description: On Python 3 this name of six is a builtin.
    vars:
      aliases: {six.advance_iterator: next, six.binary_type: bytes, six.callable: callable, six.exec_: exec, six.iterbytes: iter,
        six.next: next, six.print_: print, six.text_type: str, six.unichr: chr, six.moves.filter: filter, six.moves.input: input,
        six.moves.map: map, six.moves.range: range, six.moves.xrange: range, six.moves.zip: zip}
    tests:
      - {in: "import six\nsix.text_type(six.moves.xrange(n))", out: "import six\nstr(range(n))"}
      - in: "import six\ndef f(str): return six.text_type(str)"

  - id: six-dict-view
    description: Call the method of the mapping.
    # iteritems gives an iterator over the view, which a loop would make anyway.
    vars:
      views: {six.viewitems: items, six.viewkeys: keys, six.viewvalues: values}
      iterators: {six.iteritems: items, six.iterkeys: keys, six.itervalues: values}
    let: {METHOD: "concat(lookup($views, @callee), lookup($iterators, @callee))", INTACT: not(ancestor::*/@patched = @callee)}
    cases:
      - pattern: $F($D)
        where: "@callee = $views and $INTACT"
        replace: $D.$METHOD()
      - pattern: $F($D)
        where: "@callee = $iterators and $INTACT and parent::iter"
        replace: $D.$METHOD()
      - pattern: $F($D)
        where: "@callee = $iterators and $INTACT and not(ancestor::*/@shadows = 'iter' or ancestor::*/@shadows = '*')"
        replace: iter($D.$METHOD())
    tests:
      - {in: "import six\nfor k, v in six.iteritems(a or b): pass", out: "import six\nfor k, v in (a or b).items(): pass"}
      - {in: "from six import iterkeys, viewkeys\nnext(iterkeys(d)), viewkeys(d)", out: "from six import iterkeys, viewkeys\nnext(iter(d.keys())), d.keys()"}
      - in: "import six\nsix.iteritems(d, multi=True)"

  - id: six-call
    description: On Python 3 this function of six is a plain expression.
    # Each result is what the function's body does.
    vars:
      attributes: {six.get_function_closure: __closure__, six.get_function_code: __code__, six.get_function_defaults: __defaults__,
        six.get_function_globals: __globals__, six.get_method_function: __func__, six.get_method_self: __self__}
      assertions: {six.assertCountEqual: assertCountEqual, six.assertNotRegex: assertNotRegex, six.assertRaisesRegex: assertRaisesRegex,
        six.assertRegex: assertRegex}
      texts: [six.u, six.ensure_str, six.ensure_text]
    let:
      NAME: concat(lookup($attributes, @callee), lookup($assertions, @callee))
      INTACT: not(ancestor::*/@patched = @callee)
      BYTES: concat('b', source(args/*))
    cases:
      - {pattern: $F($X), where: "@callee = $attributes and $INTACT", replace: $X.$NAME}
      - {pattern: $F($X), where: "@callee = 'six.get_unbound_function' and $INTACT and not(../parent::p:Expr)", replace: $X}
      - {pattern: $F($X), where: "@callee = $texts and $INTACT and $X/@type = 'str' and not(../parent::p:Expr)", replace: $X}
      - {pattern: $F($X), where: "@callee = 'six.byte2int' and $INTACT", replace: "$X[0]"}
      - {pattern: "$F($X, $I)", where: "@callee = 'six.indexbytes' and $INTACT", replace: "$X[$I]"}
      - {pattern: "$F($X, $$$ARGS)", where: "@callee = $assertions and $INTACT and $X/self::p:Name", replace: $X.$NAME($$$ARGS)}
      - pattern: $F($X)
        where: >-
          (@callee = 'six.b' or @callee = 'six.ensure_binary') and $INTACT
          and matches(source($X), '^("(?:[ !#-\[\]-~]|\\[nrt0\\])*"|\x27(?:[ -&(-\[\]-~]|\\[nrt0\\])*\x27)$')
        replace: $BYTES
    tests:
      - {in: "import six\nx = six.b('a\\n'), six.u('b'), six.byte2int(c), six.get_method_self(m)", out: "import six\nx = b'a\\n', 'b', c[0], m.__self__"}
      - {in: "import six\nsix.assertRegex(self, a, b)", out: "import six\nself.assertRegex(a, b)"}
      - in: "import six\nx = six.b('é')"
      - in: "import six\nx = six.b(text)"

  - &six-io
    id: six-io
    description: This name of six is one of the io module.
    unsafe: The module gains a global, which may take the place of one that other code sets.
    match: p:expr[@resolved = $names][ctx/p:Load]
    where: not(ancestor::*/@shadows = $MODULE or ancestor::*/@shadows = '*')
    vars: {names: {six.BytesIO: io.BytesIO, six.StringIO: io.StringIO, six.moves.StringIO: io.StringIO}}
    let: {NEW: "lookup($names, @resolved)", MODULE: "substring-before($NEW, '.')"}
    replace: $NEW
    imports: [import io]
    tests:
      - {in: "import six\nsix.BytesIO()", out: "import six\nimport io\nio.BytesIO()"}
      - in: "import six\ndef f(io): return six.BytesIO()"

  - <<: *six-io
    id: six-functools
    description: This name of six is one of the functools module.
    vars: {names: {six.wraps: functools.wraps, six.moves.reduce: functools.reduce}}
    imports: [import functools]
    tests:
      - {in: "import six\nsix.moves.reduce(f, a)", out: "import six\nimport functools\nfunctools.reduce(f, a)"}
      - in: "from mine import wraps\nwraps(f)"

  - id: six-moves-import
    description: Import the module of the standard library itself.
    unsafe: six imports a moved module only when it is first used.
    vars:
      modules: {builtins: builtins, cPickle: pickle, configparser: configparser, copyreg: copyreg, html_parser: html.parser,
        http_client: http.client, http_cookies: http.cookies, queue: queue, reprlib: reprlib, socketserver: socketserver,
        tkinter: tkinter, urllib_parse: urllib.parse, xmlrpc_client: xmlrpc.client}
    let: {NEW: "lookup($modules, names/*/@name)", NAME: "string((names/*/@name | names/*/@asname)[last()])"}
    cases:
      - match: &six-moves-import p:ImportFrom[@module = 'six.moves'][count(names/*) = 1][names/*/@name = $modules]
        where: $NEW = $NAME
        build: <p:Import><names><p:alias name="$NEW"/></names></p:Import>
      - match: *six-moves-import
        build: <p:Import><names><p:alias name="$NEW" asname="$NAME"/></names></p:Import>
    tests:
      - {in: "from six.moves import queue\nfrom six.moves import cPickle as pickle", out: "import queue\nimport pickle"}
      - {in: from six.moves import http_client, out: import http.client as http_client}
      - in: from six.moves import urllib

  - id: six-raise
    description: Use the raise statement.
    unsafe: The traceback loses the frame of six, and reraise makes an exception where it is given None.
    cases:
      - {pattern: "$F($ERROR, $CAUSE)", where: "@callee = 'six.raise_from'", replace: raise $ERROR from $CAUSE}
      - {pattern: "$F($_, $ERROR, $TRACE)", where: "@callee = 'six.reraise'", replace: raise $ERROR.with_traceback($TRACE)}
      - {pattern: $F(*$INFO()), where: "@callee = 'six.reraise' and $INFO/@resolved = 'sys.exc_info'", replace: raise}
    tests:
      - {in: "import six\nsix.raise_from(A(), error)", out: "import six\nraise A() from error"}
      - {in: "import six, sys\nsix.reraise(*sys.exc_info())", out: "import six, sys\nraise"}
      - in: "import six\nfail = lambda: six.raise_from(A(), None)"

  - id: six-unicode-compatible
    description: On Python 3 this decorator returns the class as it is.
    match: p:ClassDef/decorator_list/p:expr[@resolved = 'six.python_2_unicode_compatible']
    replace: ""
    tests:
      - {in: "import six\n@six.python_2_unicode_compatible\nclass A: pass", out: "import six\nclass A: pass"}
      - in: "from mine import python_2_unicode_compatible\n@python_2_unicode_compatible\nclass A: pass"

  # ---- Calls

  - id: type-of-literal
    description: Name the type rather than ask a literal for it.
    match: p:Call[@callee = 'builtins.type'][count(args/*) = 1][not(keywords/*)][args/p:Constant/@type = $types]
    where: not(ancestor::*/@shadows = $T or ancestor::*/@shadows = '*' or ancestor::*/@patched = @callee or ancestor::*/@patched = concat('builtins.', $T))
    vars: {types: [bool, bytes, complex, float, int, str]}
    let: {T: args/p:Constant/@type}
    replace: $T
    tests:
      - {in: "isinstance(x, (type(''), type(0)))", out: "isinstance(x, (str, int))"}
      - in: type(None)
      - in: "def f(str): return type('')"

  - id: str-of-literal
    description: A literal already has the type that it is converted to.
    # Alone it could become a docstring, and beside `is` it would bring a warning.
    match: p:Call[@callee = $types][count(args/*) = 1][not(keywords/*)][concat('builtins.', args/p:Constant/@type) = @callee]
    where: not(../parent::p:Expr or ../parent::p:Compare or ancestor::*/@patched = @callee)
    vars: {types: [builtins.bool, builtins.bytes, builtins.float, builtins.int, builtins.str]}
    let: {S: args/*}
    replace: $S
    tests:
      - {in: "x = str('a'), int(1).real, bytes(b'b')", out: "x = 'a', (1).real, b'b'"}
      - in: name = str(b'a')
      - in: x = int(1.5), int(True)
      - in: x is str('a')
      - in: "def f(): str('would be a docstring')"

  - id: functools-cache
    description: Use functools.cache for a cache with no limit.
    pattern: $M.lru_cache(maxsize=None)
    where: $M/@resolved = 'functools' and not(ancestor::*/@patched = @callee or ancestor::*/@patched = 'functools.cache')
    replace: $M.cache
    tests:
      - {in: "import functools as ft\n@ft.lru_cache(maxsize=None)\ndef f(): pass", out: "import functools as ft\n@ft.cache\ndef f(): pass"}
      - in: "import functools\n@functools.lru_cache(maxsize=None, typed=True)\ndef f(): pass"
      - in: "import cachetools as functools\n@functools.lru_cache(maxsize=None)\ndef f(): pass"

  - id: lru-cache-parentheses
    description: lru_cache needs no empty parentheses.
    match: decorator_list/p:Call[@callee = 'functools.lru_cache'][not(args/* or keywords/*)]
    where: not(ancestor::*/@patched = @callee)
    let: {F: func/*}
    replace: $F
    tests:
      - {in: "from functools import lru_cache as c\n@c()\ndef f(): pass", out: "from functools import lru_cache as c\n@c\ndef f(): pass"}
      - in: "from mine import lru_cache\n@lru_cache()\ndef f(): pass"

  - id: open-default-mode
    description: Reading text is the default mode of open.
    # A file reports the mode as it was spelt, so only the default's own spelling can go.
    pattern: ["$F($PATH, 'r', $$$REST)", "$F($PATH, mode='r', $$$REST)"]
    where: >-
      (@callee = 'builtins.open' or @callee = 'io.open') and count(args/*) < 3
      and not(keywords/*[not(@arg)] or args/*[2] and keywords/*/@arg = 'mode' or args/p:Starred or ancestor::*/@patched = @callee)
    replace: $F($PATH, $$$REST)
    tests:
      - {in: "open(p, 'r', encoding='utf-8')", out: "open(p, encoding='utf-8')"}
      - {in: "open(p, mode='r')", out: open(p)}
      - in: open(p, 'r', 1)
      - in: open(p, 'rt')
      - in: "from gzip import open\nopen(p, 'r')"
      - in: "with mock.patch('builtins.open'): open(p, 'r')"

  - id: open-text-mode
    description: Text is the default of open, and U has been removed.
    unsafe: The mode attribute of the file changes.
    vars:
      opens: [builtins.open, io.open]
      modes: {rt: r, U: r, rU: r, Ur: r, wt: w, at: a, xt: x, r+t: r+, w+t: w+, rUb: rb}
    let: {NEW: "lookup($modes, $MODE[@type = 'str']/@value)"}
    cases:
      - pattern: $F($PATH, $MODE, $$$REST)
        where: "@callee = $opens and $NEW = 'r' and count(args/*) = 2"
        replace: $F($PATH, $$$REST)
      - pattern: $F($PATH, $MODE, $$$REST)
        where: "@callee = $opens and $NEW"
        replace: $F($PATH, "$NEW", $$$REST)
    tests:
      - {in: 'open(p, "rt"), open(p, "wt", 1)', out: 'open(p), open(p, "w", 1)'}
      - in: open(p, 'rb')

  - <<: *alias
    id: open-alias
    description: io.open is the builtin open.
    unsafe: Code that patches builtins.open or io.open would see a difference.
    match: p:Attribute[@resolved = $aliases][parent::func]
    vars: {aliases: {io.open: open}}
    tests:
      - {in: "import io\nio.open(p)", out: "import io\nopen(p)"}
      - in: "import io\ndef open(p): return io.open(p)"

  - id: encode-default
    description: UTF-8 is the default of str.encode.
    pattern: [$S.encode($E), $S.encode(encoding=$E)]
    where: ($S/@type = 'str' or $S/self::p:JoinedStr) and $E[@type = 'str']/@value = $utf8
    vars: {utf8: [utf-8, utf8, utf_8, UTF-8, UTF8]}
    replace: $S.encode()
    tests:
      - {in: "f'{x}'.encode('utf-8')", out: "f'{x}'.encode()"}
      - in: header.encode('utf-8')
      - in: "'x'.encode('utf-16')"

  - id: bytes-literal
    description: Write a bytes literal rather than encode ASCII text.
    pattern: [$S.encode(), $S.encode('ascii'), $S.encode('latin-1')]
    where: >-
      $S/@type = 'str' and not(../parent::p:Compare)
      and matches(source($S), '^("(?:[ !#-\[\]-~]|\\[nrt\\])*"|\x27(?:[ -&(-\[\]-~]|\\[nrt\\])*\x27)$')
    let: {BYTES: "concat('b', source($S))"}
    replace: $BYTES
    tests:
      - {in: 'x = "GET\r\n".encode("ascii")', out: 'x = b"GET\r\n"'}
      - in: x = "é".encode()
      - in: x = "\xe9".encode()

  - id: range-from-zero
    description: A range starts at 0 by default.
    pattern: range(0, $N)
    where: "@callee = 'builtins.range' and not(ancestor::*/@patched = @callee)"
    replace: range($N)
    tests:
      - {in: "range(0, n)", out: range(n)}
      - in: range(0, n, 2)
      - in: range(0, *bounds)
      - in: "def f(range): range(0, n)"
      - in: "import builtins\nbuiltins.range = mine\nrange(0, n)"

  - id: subprocess-text
    description: text is the plain name for universal_newlines.
    pattern: $F($$$A, universal_newlines=$V, $$$B)
    where: "$F/@resolved = $functions and not(keywords/*[not(@arg) or @arg = 'text'] or ancestor::*/@patched = $functions)"
    vars: {functions: [subprocess.run, subprocess.Popen, subprocess.call, subprocess.check_call, subprocess.check_output]}
    replace: $F($$$A, text=$V, $$$B)
    tests:
      - {in: "from subprocess import run as r\nr(c, universal_newlines=True)", out: "from subprocess import run as r\nr(c, text=True)"}
      - in: "import subprocess\nsubprocess.run(c, universal_newlines=True, **more)"
      - in: run(c, universal_newlines=True)

  - id: subprocess-capture-output
    description: capture_output stands for piping both streams.
    pattern: ["$F($$$A, stdout=$P, $$$B, stderr=$P, $$$C)", "$F($$$A, stderr=$P, $$$B, stdout=$P, $$$C)"]
    where: >-
      $F/@resolved = 'subprocess.run' and keywords/*[@arg = 'stdout']/value/*/@resolved = 'subprocess.PIPE'
      and not(keywords/*[not(@arg) or @arg = 'capture_output'] or ancestor::*/@patched = 'subprocess.run')
    replace: $F($$$A, capture_output=True, $$$B, $$$C)
    tests:
      - in: "import subprocess as sp\nsp.run(c, stdout=sp.PIPE, stderr=sp.PIPE, check=True)"
        out: "import subprocess as sp\nsp.run(c, capture_output=True, check=True)"
      - in: "import subprocess as sp\nsp.run(c, stdout=sp.PIPE, stderr=sp.STDOUT)"
      - in: "import subprocess as sp\nsp.Popen(c, stdout=sp.PIPE, stderr=sp.PIPE)"

  - id: shlex-join
    description: Use shlex.join to quote a command.
    # This is the very body of shlex.join.
    pattern: '" ".join($M.quote($X) for $X in $WORDS)'
    where: $M/@resolved = 'shlex' and $X/self::p:Name and not(ancestor::*/@patched = 'shlex.join')
    replace: $M.join($WORDS)
    tests:
      - {in: "import shlex\n' '.join(shlex.quote(w) for w in argv)", out: "import shlex\nshlex.join(argv)"}
      - in: "import shlex\n' '.join(shlex.quote(w) for w in argv if w)"
      - in: "from urllib import parse\n' '.join(parse.quote(w) for w in argv)"

  # ---- Loops, displays and comprehensions

  - id: yield-from
    description: Use yield from rather than a loop that only yields.
    unsafe: yield from passes send, throw and close on to the inner iterator.
    pattern: "for $X in $ITEMS: yield $X"
    where: >-
      not(target//p:Name[not(@uses = 1)] | target//p:Attribute | target//p:Subscript | target//p:Starred | target//p:List)
      and ancestor::*[self::p:FunctionDef or self::p:AsyncFunctionDef][1]/self::p:FunctionDef
    replace: yield from $ITEMS
    tests:
      - {in: "def f(a):\n    for k, v in a:\n        yield k, v", out: "def f(a):\n    yield from a"}
      - in: "def f(a):\n    for x in a:\n        yield x\n    print(x)"
      - in: "async def f(a):\n    for x in a:\n        yield x"

  - id: empty-dict
    description: Write {} for an empty dict.
    pattern: dict()
    where: &builtin "@callee = concat('builtins.', func/*/@id) and not(ancestor::*/@patched = @callee)"
    replace: "{}"
    tests:
      - {in: x = dict(), out: "x = {}"}
      - in: "def f(dict): return dict()"

  - id: empty-list
    description: Write [] for an empty list.
    pattern: list()
    where: *builtin
    replace: "[]"
    tests:
      - {in: x = list(), out: "x = []"}
      - in: "def list(): return list()"

  - id: empty-tuple
    description: Write () for an empty tuple.
    # Beside `is` a literal brings a warning.
    match: p:Call[func/p:Name/@id = 'tuple'][not(args/* | keywords/*)][not(parent::left or parent::comparators)]
    where: *builtin
    replace: ()
    tests:
      - {in: x = tuple(), out: x = ()}
      - in: x is tuple()
      - in: "from mine import tuple\ntuple()"

  - &set-display
    id: set-display
    description: Write a set display rather than pass one of another kind to set.
    # A display hashes each member as it comes if it has a star or over 30. One of constants is built
    # from a frozenset, which can change the order of numbers; that of strings is random anyway.
    match: p:Call[func/p:Name/@id = 'set'][@callee = 'builtins.set'][count(args/*) = 1][not(keywords/*)]
    where: $MEMBERS and $PROVED
    let:
      MEMBERS: (args/p:List | args/p:Tuple)[not(ancestor::*/@patched = 'builtins.set')]/elts/*
      PROVED: >-
        not($MEMBERS[not(@type = 'str' or @type = 'bytes')])
        or not($MEMBERS/self::p:Starred) and count($MEMBERS) <= 30 and (count($MEMBERS) = 1 or $MEMBERS/descendant-or-self::p:Name)
    replace: "{$MEMBERS}"
    tests:
      - {in: "x = set([a, 1]), set(('b', 'c'))", out: "x = {a, 1}, {'b', 'c'}"}
      - in: x = set([])
      - in: x = set([a, *b])
      - in: x = set([0, 8, 16])
      - in: "from sets import Set as set\nset([a])"

  - <<: *set-display
    id: set-display-unproved
    unsafe: A display may hash a member before it evaluates the next, and may iterate in another order.
    where: $MEMBERS and not($PROVED)
    tests:
      - {in: "x = set([a, *b])", out: "x = {a, *b}"}
      - in: x = set([])

  - &comprehension
    id: list-comprehension
    description: Write a list comprehension rather than pass a generator to list.
    # A generator turns a stray StopIteration into a RuntimeError, and has a frame of its own.
    # A list is finished before any member is hashed. So it must be a generator that runs no code.
    match: p:Call[func/p:Name/@id = 'list'][args/p:GeneratorExp]
    where: $WRITABLE and $PROVED
    vars: {context: [next, locals, vars, super]}
    let: &comprehension-lets
      E: args/*/elt/*
      CLAUSES: args/*/generators/*
      WRITABLE: >-
        @callee = concat('builtins.', func/*/@id) and count(args/*) = 1 and not(keywords/* or ancestor::*/@patched = @callee)
        and not(.//p:Await or .//p:comprehension[@is_async = 1] or .//p:Name[@id = $context] or .//p:Attribute[@attr = '__next__'])
      PROVED: args/p:GeneratorExp and $E/@pure and count($CLAUSES) = 1 and not($CLAUSES/ifs/*[not(self::p:Compare/@pure)])
    replace: "[$E for $$$CLAUSES]"
    tests:
      - {in: "x = list((a, 1) for a in f(b) if a is not None)", out: "x = [(a, 1) for a in f(b) if a is not None]"}
      - in: x = list(take(a) for a in b)
      - in: x = list(a.head for a in b)
      - in: x = list(a for a in b if a)
      - in: "async def f(): return list(a async for a in b)"
      - in: "def f(list): return list(a for a in b)"

  - <<: *comprehension
    id: list-comprehension-unproved
    unsafe: A stray StopIteration no longer becomes a RuntimeError.
    where: $WRITABLE and not($PROVED)
    tests:
      - {in: "x = list(f(a) for a in b if a for c in a)", out: "x = [f(a) for a in b if a for c in a]"}
      - in: x = list(next(a) for a in b)
      - in: "async def f(): return list(await a for a in b)"

  - &set-comprehension
    <<: *comprehension
    id: set-comprehension
    description: Write a set comprehension rather than pass a generator or a list to set.
    match: p:Call[func/p:Name/@id = 'set'][args/p:GeneratorExp or args/p:ListComp]
    replace: "{$E for $$$CLAUSES}"
    tests:
      - {in: "x = set(a for a in c)", out: "x = {a for a in c}"}
      - in: x = set([a for a in c])
      - in: "set = frozenset\nx = set(a for a in b)"

  - <<: *set-comprehension
    id: set-comprehension-unproved
    unsafe: &hashed-early A stray StopIteration no longer becomes a RuntimeError, and each item is hashed before the next is made.
    where: $WRITABLE and not($PROVED)
    tests:
      - {in: "x = set(a.b for a in c), set([a for a in c])", out: "x = {a.b for a in c}, {a for a in c}"}
      - in: x = set(next(a) for a in c)

  - &dict-comprehension
    <<: *comprehension
    id: dict-comprehension
    description: Write a dict comprehension rather than pass pairs to dict.
    match: >-
      p:Call[func/p:Name/@id = 'dict'][args/p:GeneratorExp or args/p:ListComp]
        [count(args/*/elt/p:Tuple/elts/*) = 2][not(args/*/elt/*/elts/p:Starred)]
    let: {<<: *comprehension-lets, K: "args/*/elt/*/elts/*[1]", V: "args/*/elt/*/elts/*[2]"}
    replace: "{$K: $V for $$$CLAUSES}"
    tests:
      - {in: "x = dict((v, k) for k, v in pairs)", out: "x = {v: k for k, v in pairs}"}
      - in: x = dict((k, f(v)) for k, v in pairs)
      - in: x = dict(pair for pair in pairs)
      - in: x = dict(((k, 1) for k in keys), extra=2)

  - <<: *dict-comprehension
    id: dict-comprehension-unproved
    unsafe: *hashed-early
    where: $WRITABLE and not($PROVED)
    tests:
      - {in: "x = dict((k, f(v)) for k, v in pairs)", out: "x = {k: f(v) for k, v in pairs}"}
      - in: x = dict(pair for pair in pairs)

  # ---- Operators. Both tests always give a bool, so negating one runs no code.

  - id: not-in
    description: Write `a not in b`.
    pattern: not $A in $B
    replace: $A not in $B
    tests:
      - {in: "if not (a in b): pass", out: "if a not in b: pass"}
      - in: not a in b in c

  - id: is-not
    description: Write `a is not b`.
    pattern: not $A is $B
    replace: $A is not $B
    tests:
      - {in: "if not a is None: pass", out: "if a is not None: pass"}
      - in: (not a) is b

  # ---- Headers of classes. These come last, since a class that they make has no @shadows for the others to read.

  - id: six-metaclass
    description: Name the metaclass in the header of the class.
    unsafe: six makes the class twice, or from a temporary base, which a metaclass or __init_subclass__ can see.
    cases:
      - pattern: "class $C($F($META, $$$BASES)): $$$BODY"
        where: $F/@resolved = 'six.with_metaclass'
        replace: "class $C($$$BASES, metaclass=$META): $$$BODY"
      - pattern: "@$F($META)\nclass $C($$$BASES): $$$BODY"
        where: $F/@resolved = 'six.add_metaclass' and not(keywords/*)
        replace: "class $C($$$BASES, metaclass=$META): $$$BODY"
    tests:
      - {in: "import six\nclass A(six.with_metaclass(M, B)):\n    x = 1", out: "import six\nclass A(B, metaclass=M):\n    x = 1"}
      - {in: "import six\n@six.add_metaclass(M)\nclass A(B):\n    x = 1", out: "import six\nclass A(B, metaclass=M):\n    x = 1"}
      - in: "from mine import with_metaclass\nclass A(with_metaclass(M)): pass"

  - id: str-enum
    description: Inherit from enum.StrEnum.
    unsafe: str() and format() of a member then give its value, and auto() gives its name.
    pattern: "class $C($S, $M.Enum): $$$BODY"
    where: $S/@resolved = 'builtins.str' and $M/@resolved = 'enum'
    replace: "class $C($M.StrEnum): $$$BODY"
    tests:
      - {in: "import enum\nclass A(str, enum.Enum):\n    X = 'x'", out: "import enum\nclass A(enum.StrEnum):\n    X = 'x'"}
      - in: "import enum\nclass A(int, enum.Enum):\n    X = 1"

  - id: useless-metaclass-keyword
    description: type is the metaclass unless a base has another.
    pattern: "class $C(metaclass=$T): $$$BODY"
    where: $T/@resolved = 'builtins.type' and not(ancestor::*/@patched = 'builtins.type')
    replace: "class $C: $$$BODY"
    tests:
      - {in: "class A(metaclass=type):\n    x = 1", out: "class A:\n    x = 1"}
      - in: "class A(metaclass=Meta): pass"

  - id: useless-object-base
    description: Every class inherits from object without saying so.
    pattern: "class $C($B): $$$BODY"
    where: bases/p:Name[@id = 'object']/@resolved = 'builtins.object' and not(ancestor::*/@patched = 'builtins.object')
    replace: "class $C: $$$BODY"
    tests:
      - {in: "@final\nclass A(object):  # a\n    x = 1", out: "@final\nclass A:  # a\n    x = 1"}
      - in: "class A(B, object): pass"
      - in: "class A(object, metaclass=M): pass"
      - in: "from mine import object\nclass A(object): pass"

  - id: useless-object-base-unproved
    description: Every class inherits from object without saying so.
    unsafe: __bases__ changes, and so do the bases that a metaclass is given.
    match: p:ClassDef[bases/p:Name[@id = 'object']/@resolved = 'builtins.object'][count(bases/* | keywords/*) > 1]
    let: {OBJECT: "bases/p:Name[@id = 'object']"}
    each: {OBJECT: {rules: [{match: "*", replace: ""}]}}
    tests:
      - {in: "class A(B, object): pass", out: "class A(B): pass"}
      - in: "class A(object): pass"
