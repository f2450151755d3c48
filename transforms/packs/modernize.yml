# Rules that bring code up to Python 3.11.
#
# Two habits keep them safe. What the old code names is tested with @resolved or @callee,
# which see through import aliases and are absent under shadowing. What the new code names
# is either reached through the old code's own module, as $M, or tested against @shadows,
# where "*" stands for whatever `import *` may have brought.
#
# The rules that read outside the node that they match come first, as each starts a walk.
rules:
  # ---- Classes

  - id: super-without-arguments
    description: Use super() without arguments in a method.
    # A decorator, or a second binding of the name, could make it stand for another class.
    pattern: super($C, $S)
    where: >-
      @callee = 'builtins.super' and $C/self::p:Name and $S/self::p:Name
      and not(ancestor::p:arguments | ancestor::decorator_list)
      and ancestor::*[self::p:FunctionDef or self::p:AsyncFunctionDef or self::p:ClassDef or self::p:Lambda
        or self::p:GeneratorExp or self::p:ListComp or self::p:SetComp or self::p:DictComp][1]
        [self::p:FunctionDef or self::p:AsyncFunctionDef]
        [(args/*/posonlyargs/* | args/*/args/*)[1]/@arg = $S/@id]
        [not(@shadows = $C/@id or @shadows = '__class__')]
        /parent::body/parent::p:ClassDef[@name = $C/@id][not(decorator_list/*)]
        [not(ancestor::*[self::p:stmt][1][self::p:For or self::p:While])]
        /ancestor::*[self::p:Module or self::p:FunctionDef or self::p:AsyncFunctionDef or self::p:ClassDef][1]
        [not(self::p:ClassDef)][not(@rebound = $C/@id)]
    let: {F: func/p:Name}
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
      - in: "class O:\n  class A(B):\n    def f(self): return super(A, self).f()"

  # ---- Annotations

  - id: optional-as-union
    description: Write Optional[X] as X | None in annotations.
    # Not all that Optional takes has a | operator, so X must be known to unless it is never evaluated.
    match: p:Subscript[value/*/@resolved = 'typing.Optional'][ancestor::annotation or ancestor::returns]
    where: >-
      slice/*[self::p:Name or self::p:Attribute or self::p:Subscript]
        [@resolved = $types or self::p:Subscript/value/*/@resolved = $types
          or /p:Module/body/p:ImportFrom[@module = '__future__']/names/*/@name = 'annotations']
    vars:
      types: &types
        - builtins.bool
        - builtins.bytearray
        - builtins.bytes
        - builtins.complex
        - builtins.dict
        - builtins.float
        - builtins.frozenset
        - builtins.int
        - builtins.list
        - builtins.object
        - builtins.set
        - builtins.str
        - builtins.tuple
        - builtins.type
        - typing.Any
        - typing.Callable
        - typing.Dict
        - typing.FrozenSet
        - typing.Iterable
        - typing.Iterator
        - typing.List
        - typing.Mapping
        - typing.Sequence
        - typing.Set
        - typing.Tuple
        - typing.Type
    let: {X: slice/*}
    replace: $X | None
    tests:
      - {in: "import typing as t\nx: t.Optional[int]", out: "import typing as t\nx: int | None"}
      - in: "from __future__ import annotations\nfrom typing import Optional\ndef f() -> Optional[Lock]: ..."
        out: "from __future__ import annotations\nfrom typing import Optional\ndef f() -> Lock | None: ..."
      - in: "from typing import Optional\nx: Optional[Lock]"
      - in: "from typing import Optional\nx: Optional['int']"
      - in: "from typing import Optional\nx = Optional[int]"
      - in: "from mine import Optional\nx: Optional[int]"

  - id: union-operator
    description: Write Union[A, B] as A | B in annotations.
    match: p:Subscript[value/*/@resolved = 'typing.Union'][ancestor::annotation or ancestor::returns]
    where: >-
      count(slice/p:Tuple/elts/*) > 1 and not(slice/*/elts/*[1]/self::p:Constant)
      and not(slice/*/elts/*[not(self::p:Constant/@type = 'NoneType'
        or (self::p:Name or self::p:Attribute or self::p:Subscript)
          and (@resolved = $types or self::p:Subscript/value/*/@resolved = $types
            or /p:Module/body/p:ImportFrom[@module = '__future__']/names/*/@name = 'annotations'))])
    vars: {types: *types}
    # The result is made in Go, since a template cannot join any number of members.
    tests:
      - {in: "from typing import Union as U\nx: U[int, str, None]", out: "from typing import Union as U\nx: int | str | None"}
      - in: "from typing import Union\nx: Union[int, 'A']"
      - in: "from typing import Union\nx: Union[None, None]"
      - in: "from typing import Union\nx: Union[int, Lock]"

  # ---- Leftovers of Python 2

  - id: obsolete-future-import
    description: Remove a __future__ import that has long been the default.
    # A string that follows would become the docstring.
    match: p:ImportFrom[@module = '__future__']/names/p:alias[@name = $features][not(@asname)]
    where: not(../../following-sibling::*[1]/self::p:Expr/value/p:Constant or @name = //p:Name/@id)
    vars:
      features: [absolute_import, division, generator_stop, generators, nested_scopes, print_function, unicode_literals, with_statement]
    replace: ""
    tests:
      - {in: "from __future__ import division, print_function\nx = 1", out: "x = 1"}
      - {in: "from __future__ import annotations, division", out: "from __future__ import annotations"}
      - in: "from __future__ import division\nprint(division)"
      - in: "from __future__ import division\n'no docstring'"

  - id: unittest-alias
    description: Use the name that a TestCase method still has in Python 3.12.
    match: p:Attribute[@attr = $old][value/p:Name/@id = 'self'][ctx/p:Load]
    where: >-
      ancestor::p:ClassDef[1][bases/*/@resolved = $bases][count(bases/*) = 1][not(@shadows = $old)]
    vars:
      bases: [unittest.TestCase, unittest.case.TestCase, unittest.IsolatedAsyncioTestCase]
      old: [assertEquals, assertNotEquals, assertAlmostEquals, assertNotAlmostEquals, assertRegexpMatches,
        assertNotRegexpMatches, assertRaisesRegexp, assert_, failUnless, failIf, failUnlessEqual, failIfEqual, failUnlessRaises]
    let:
      NEW: >-
        substring-before(substring-after(' assertEquals=assertEqual assertNotEquals=assertNotEqual
        assertAlmostEquals=assertAlmostEqual assertNotAlmostEquals=assertNotAlmostEqual assertRegexpMatches=assertRegex
        assertNotRegexpMatches=assertNotRegex assertRaisesRegexp=assertRaisesRegex assert_=assertTrue failUnless=assertTrue
        failIf=assertFalse failUnlessEqual=assertEqual failIfEqual=assertNotEqual failUnlessRaises=assertRaises ',
        concat(' ', @attr, '=')), ' ')
    replace: self.$NEW
    message: Use $NEW, since Python 3.12 has removed this alias.
    tests:
      - in: "from unittest import TestCase as T\nclass A(T):\n    def f(self): self.assertEquals(1, 2); self.failIf(0)"
        out: "from unittest import TestCase as T\nclass A(T):\n    def f(self): self.assertEqual(1, 2); self.assertFalse(0)"
      - in: "class A(Mine):\n    def f(self): self.assertEquals(1, 2)"
      - in: "import unittest\nclass A(unittest.TestCase):\n    def assert_(self): self.assert_()"

  - id: useless-metaclass
    description: __metaclass__ = type has no effect in Python 3.
    pattern: __metaclass__ = type
    where: value/*/@resolved = 'builtins.type' and (../parent::p:Module or ../parent::p:ClassDef)
    replace: ""
    tests:
      - {in: "class A:\n    __metaclass__ = type", out: "class A:\n    pass"}
      - in: "type = Meta\n__metaclass__ = type"

  - id: type-of-literal
    description: Name the type rather than ask a literal for it.
    match: p:Call[@callee = 'builtins.type'][count(args/*) = 1][not(keywords/*)][args/p:Constant/@type = $types]
    where: not(ancestor::*/@shadows = $T or ancestor::*/@shadows = '*')
    vars: {types: [bool, bytes, complex, float, int, str]}
    let: {T: args/p:Constant/@type}
    replace: $T
    tests:
      - {in: "isinstance(x, (type(''), type(0)))", out: "isinstance(x, (str, int))"}
      - in: type(None)
      - in: "def f(str): return type('')"

  - id: str-of-literal
    description: A string literal is already a str.
    match: p:Call[@callee = 'builtins.str'][count(args/*) = 1][not(keywords/*)][args/p:Constant/@type = 'str']
    where: not(../parent::p:Expr)
    let: {S: args/*}
    replace: $S
    tests:
      - {in: "name = str('a')", out: "name = 'a'"}
      - in: name = str(b'a')
      - in: "def f(): str('would be a docstring')"

  # ---- Old names

  - id: builtin-generics
    description: Use list, dict, set, frozenset, tuple and type in annotations.
    match: p:expr[@resolved = $old][ancestor::annotation or ancestor::returns]
    where: not(ancestor::*/@shadows = $NEW or ancestor::*/@shadows = '*')
    vars: {old: [typing.List, typing.Dict, typing.Set, typing.FrozenSet, typing.Tuple, typing.Type]}
    let: {NEW: "translate(substring-after(@resolved, '.'), 'LDSFT', 'ldsft')"}
    replace: $NEW
    message: Use the builtin $NEW in annotations.
    tests:
      - in: "import typing as t\nfrom typing import List as L\ndef f(a: L[int]) -> t.Dict[str, t.FrozenSet]: ..."
        out: "import typing as t\nfrom typing import List as L\ndef f(a: list[int]) -> dict[str, frozenset]: ..."
      - in: "from typing import Type\nclass A:\n    type: Type[int] = int"
      - in: "from typing import List\nAlias = List[int]"
      - in: "from mine import List\nx: List[int]"

  - id: typing-text
    description: typing.Text is str.
    match: p:expr[@resolved = 'typing.Text'][ctx/p:Load]
    where: not(ancestor::*/@shadows = $names)
    vars: {names: [str, "*"]}
    replace: str
    tests:
      - {in: "from typing import Text\nx: Text", out: "from typing import Text\nx: str"}
      - in: "from tkinter import Text\nx: Text"

  - id: os-error-alias
    description: This exception is OSError under an old name.
    match: p:expr[@resolved = $aliases][@id = $spellings or @attr = $spellings][ctx/p:Load]
    where: not(ancestor::*/@shadows = $names)
    vars:
      aliases: [builtins.IOError, builtins.EnvironmentError, os.error, mmap.error, resource.error, select.error, socket.error]
      spellings: [IOError, EnvironmentError, error]
      names: [OSError, "*"]
    replace: OSError
    tests:
      - {in: "raise IOError('lost')", out: "raise OSError('lost')"}
      - {in: "import socket as s\ntry: f()\nexcept s.error: pass", out: "import socket as s\ntry: f()\nexcept OSError: pass"}
      - in: "def f(socket): raise socket.error"
      - in: "class OSError(IOError): pass"

  - id: timeout-error-alias
    description: This exception is the builtin TimeoutError under another name.
    match: p:Attribute[@resolved = $aliases][ctx/p:Load]
    where: not(ancestor::*/@shadows = $names)
    vars:
      aliases: [socket.timeout, asyncio.TimeoutError, asyncio.exceptions.TimeoutError, concurrent.futures.TimeoutError]
      names: [TimeoutError, "*"]
    replace: TimeoutError
    tests:
      - {in: "import asyncio\nraise asyncio.TimeoutError", out: "import asyncio\nraise TimeoutError"}
      - in: "import socket\nfrom multiprocessing import TimeoutError\nraise socket.timeout"

  - id: repeated-exception
    description: An except clause names the same exception twice.
    pattern: ($$$A, $X, $$$B, $X, $$$C)
    where: parent::type and not(elts/*[not(self::p:Name)])
    replace: ($$$A, $X, $$$B, $$$C)
    tests:
      - {in: "try: f()\nexcept (A, B, A): pass", out: "try: f()\nexcept (A, B): pass"}
      - in: x = (A, A)

  - id: single-exception-tuple
    description: One exception needs no tuple.
    # A name could hold a tuple, which is allowed alone but not within another.
    pattern: ($X,)
    where: parent::type and ($X/@id = 'OSError' or starts-with($X/@resolved, 'builtins.'))
    replace: $X
    tests:
      - {in: "try: f()\nexcept (KeyError,): pass", out: "try: f()\nexcept KeyError: pass"}
      - in: "try: f()\nexcept (*errors,): pass"

  - id: collections-abc
    description: The abstract classes have moved to collections.abc.
    pattern: $M.$NAME
    where: $M/@resolved = 'collections' and $NAME = $abstract and ctx/p:Load and not(ancestor::*/@shadows = 'collections')
    vars:
      abstract: &abstract [AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Callable, Collection, Container,
        Coroutine, Generator, Hashable, ItemsView, Iterable, Iterator, KeysView, Mapping, MappingView, MutableMapping,
        MutableSequence, MutableSet, Reversible, Sequence, Set, Sized, ValuesView]
    replace: collections.abc.$NAME
    imports: [import collections.abc]
    tests:
      - in: "import collections as c\nisinstance(x, c.Mapping)"
        out: "import collections as c\nimport collections.abc\nisinstance(x, collections.abc.Mapping)"
      - in: "import collections\ncollections.OrderedDict()"
      - in: "import collections as c\ncollections = []\nc.Mapping"

  - id: collections-abc-import
    description: The abstract classes have moved to collections.abc.
    pattern: from collections import $$$NAMES
    where: not(names/*[not(@name = $abstract)])
    vars: {abstract: *abstract}
    replace: from collections.abc import $$$NAMES
    tests:
      - {in: "from collections import Mapping, Set as S", out: "from collections.abc import Mapping, Set as S"}
      - in: from collections import Mapping, deque
      - in: from .collections import Mapping

  - id: datetime-utc
    description: Use datetime.UTC.
    pattern: $M.timezone.utc
    where: $M/@resolved = 'datetime' and ctx/p:Load
    replace: $M.UTC
    tests:
      - {in: "import datetime as dt\nnow(dt.timezone.utc)", out: "import datetime as dt\nnow(dt.UTC)"}
      - in: "from django import utils\nutils.timezone.utc"

  - id: logging-warning
    description: logging.warn is a deprecated name for logging.warning.
    pattern: $M.warn
    where: $M/@resolved = 'logging' and ctx/p:Load
    replace: $M.warning
    tests:
      - {in: "import logging as log\nlog.warn('low')", out: "import logging as log\nlog.warning('low')"}
      - in: "import warnings as logging\nlogging.warn('low')"

  - id: threading-current-thread
    description: threading.currentThread is a deprecated name for current_thread.
    pattern: $M.currentThread
    where: $M/@resolved = 'threading' and ctx/p:Load
    replace: $M.current_thread
    tests:
      - {in: "import threading\nthreading.currentThread()", out: "import threading\nthreading.current_thread()"}
      - in: QThread.currentThread()

  - id: safe-config-parser
    description: Python 3.12 has removed SafeConfigParser, an old name for ConfigParser.
    pattern: $M.SafeConfigParser
    where: $M/@resolved = 'configparser' and ctx/p:Load
    replace: $M.ConfigParser
    tests:
      - {in: "import configparser as c\nc.SafeConfigParser()", out: "import configparser as c\nc.ConfigParser()"}
      - in: "import ConfigParser\nConfigParser.SafeConfigParser()"

  # ---- Calls

  - id: f-string
    description: Use an f-string rather than format on a literal.
    match: >-
      p:Call[func/p:Attribute/@attr = 'format'][func/*/value/p:Constant/@type = 'str']
        [args/* or keywords/*][not(args/p:Starred or keywords/*[not(@arg)])][not(ancestor::p:JoinedStr)]
    # The rest is in Go, which reads the fields of the format.
    tests:
      - in: x = "{} {0}".format(a)
      - {in: 'x = "{0} has {n:>4} {0!r}{{}}\n".format(a, n=b)', out: 'x = f"{a} has {b:>4} {a!r}{{}}\n"'}
      - {in: "x = '{}-{.real}'.format(self.a, b)", out: "x = f'{self.a}-{b.real}'"}
      - in: x = r"\n{}".format(a)
      - in: x = "{0}{0}".format(self.next)
      - in: x = "{1}{0}".format(a.x, b.y)
      - in: x = "{}".format(a, unused)
      - in: x = "{}{}".format(a)
      - in: x = "{}".format(f(a))
      - in: x = "{:{}}".format(a, width)
      - in: x = "{0[key]}".format(a)
      - in: x = "{0.__private}".format(a)
      - in: x = "\N{EM DASH}{}".format(a)
      - in: x = "\x7b0\x7d{}".format(a)
      - in: x = ("{}" "{}").format(a, b)

  - id: unicode-prefix
    description: Every string is Unicode, so the u prefix says nothing.
    match: p:Constant[@kind = 'u']
    # The result is made in Go, which keeps the spelling of the literal.
    tests:
      - {in: 'x = u"caf\xe9"', out: 'x = "caf\xe9"'}
      - in: x = "u"

  - id: functools-cache
    description: Use functools.cache for a cache with no limit.
    pattern: $M.lru_cache(maxsize=None)
    where: $M/@resolved = 'functools'
    replace: $M.cache
    tests:
      - {in: "import functools as ft\n@ft.lru_cache(maxsize=None)\ndef f(): pass", out: "import functools as ft\n@ft.cache\ndef f(): pass"}
      - in: "import functools\n@functools.lru_cache(maxsize=None, typed=True)\ndef f(): pass"
      - in: "import cachetools as functools\n@functools.lru_cache(maxsize=None)\ndef f(): pass"

  - id: lru-cache-parentheses
    description: lru_cache needs no empty parentheses.
    match: decorator_list/p:Call[@callee = 'functools.lru_cache'][not(args/* or keywords/*)]
    let: {F: func/*}
    replace: $F
    tests:
      - {in: "from functools import lru_cache as c\n@c()\ndef f(): pass", out: "from functools import lru_cache as c\n@c\ndef f(): pass"}
      - in: "from mine import lru_cache\n@lru_cache()\ndef f(): pass"

  - id: open-default-mode
    description: Reading text is the default mode of open.
    pattern: open($PATH, $MODE, $$$REST)
    where: "@callee = 'builtins.open' and count(args/*) = 2 and $MODE[@type = 'str']/@value = $modes and not(keywords/*[not(@arg)])"
    vars: {modes: [r, rt]}
    replace: open($PATH, $$$REST)
    tests:
      - {in: "open(p, 'r', encoding='utf-8')", out: "open(p, encoding='utf-8')"}
      - in: open(p, 'r', 1)
      - in: open(p, 'rb')
      - in: "from gzip import open\nopen(p, 'r')"

  - id: encode-default
    description: UTF-8 is the default of str.encode.
    pattern: $S.encode($E)
    where: ($S/@type = 'str' or $S/self::p:JoinedStr) and $E[@type = 'str']/@value = $utf8
    vars: {utf8: [utf-8, utf8, utf_8, UTF-8, UTF8]}
    replace: $S.encode()
    tests:
      - {in: "f'{x}'.encode('utf-8')", out: "f'{x}'.encode()"}
      - in: header.encode('utf-8')
      - in: "'x'.encode('utf-16')"

  - id: range-from-zero
    description: A range starts at 0 by default.
    pattern: range(0, $N)
    where: "@callee = 'builtins.range'"
    replace: range($N)
    tests:
      - {in: "range(0, n)", out: range(n)}
      - in: range(0, n, 2)
      - in: "def f(range): range(0, n)"

  - id: subprocess-text
    description: text is the plain name for universal_newlines.
    pattern: $F($$$A, universal_newlines=$V, $$$B)
    where: "$F/@resolved = $functions and not(keywords/*[not(@arg) or @arg = 'text'])"
    vars: {functions: [subprocess.run, subprocess.Popen, subprocess.call, subprocess.check_call, subprocess.check_output]}
    replace: $F($$$A, text=$V, $$$B)
    tests:
      - {in: "from subprocess import run as r\nr(c, universal_newlines=True)", out: "from subprocess import run as r\nr(c, text=True)"}
      - in: "import subprocess\nsubprocess.run(c, universal_newlines=True, **more)"
      - in: run(c, universal_newlines=True)

  - id: subprocess-capture-output
    description: capture_output stands for piping both streams.
    pattern: $F($$$A, stdout=$P, $$$B, stderr=$P, $$$C)
    where: >-
      $F/@resolved = 'subprocess.run' and keywords/*[@arg = 'stdout']/value/*/@resolved = 'subprocess.PIPE'
      and not(keywords/*[not(@arg) or @arg = 'capture_output'])
    replace: $F($$$A, capture_output=True, $$$B, $$$C)
    tests:
      - in: "import subprocess as sp\nsp.run(c, stdout=sp.PIPE, stderr=sp.PIPE, check=True)"
        out: "import subprocess as sp\nsp.run(c, capture_output=True, check=True)"
      - in: "import subprocess as sp\nsp.run(c, stdout=sp.PIPE, stderr=sp.STDOUT)"
      - in: "import subprocess as sp\nsp.Popen(c, stdout=sp.PIPE, stderr=sp.PIPE)"

  - id: shlex-join
    description: Use shlex.join to quote a command.
    pattern: '" ".join($M.quote($X) for $X in $WORDS)'
    where: $M/@resolved = 'shlex'
    replace: $M.join($WORDS)
    tests:
      - {in: "import shlex\n' '.join(shlex.quote(w) for w in argv)", out: "import shlex\nshlex.join(argv)"}
      - in: "import shlex\n' '.join(shlex.quote(w) for w in argv if w)"
      - in: "from urllib import parse\n' '.join(parse.quote(w) for w in argv)"

  # ---- Displays and comprehensions

  - id: empty-dict
    description: Write {} for an empty dict.
    pattern: dict()
    where: "@callee = 'builtins.dict'"
    replace: "{}"
    tests:
      - {in: x = dict(), out: "x = {}"}
      - in: "def f(dict): return dict()"

  - id: empty-list
    description: Write [] for an empty list.
    pattern: list()
    where: "@callee = 'builtins.list'"
    replace: "[]"
    tests:
      - {in: x = list(), out: "x = []"}
      - in: "def list(): return list()"

  - id: empty-tuple
    description: Write () for an empty tuple.
    pattern: tuple()
    where: "@callee = 'builtins.tuple' and not(parent::left or parent::comparators)"
    replace: ()
    tests:
      - {in: x = tuple(), out: x = ()}
      - in: x is tuple()
      - in: "from mine import tuple\ntuple()"

  - id: set-display
    description: Write a set display rather than pass one of another kind to set.
    match: p:Call[func/p:Name/@id = 'set'][@callee = 'builtins.set'][count(args/*) = 1][not(keywords/*)]
    where: args/p:List/elts/* or args/p:Tuple/elts/*
    let: {MEMBERS: args/*/elts/*}
    replace: "{$MEMBERS}"
    tests:
      - {in: "x = set([a, *b])", out: "x = {a, *b}"}
      - in: x = set([])
      - in: "from sets import Set as set\nset([a])"

  - id: list-comprehension
    description: Write a list comprehension rather than pass a generator to list.
    pattern: list($E for $$$CLAUSES)
    where: &synchronous-builtin >-
      starts-with(@callee, 'builtins.') and substring-after(@callee, '.') = func/p:Name/@id
      and not(.//p:Await or .//p:comprehension[@is_async = 1] or .//p:Name[@id = $context] or .//p:Attribute[@attr = '__next__'])
    # A StopIteration would no longer become a RuntimeError, and Python 3.12 gives a comprehension no frame.
    vars: &context {context: [next, locals, vars, super]}
    replace: "[$E for $$$CLAUSES]"
    tests:
      - {in: "x = list(f(a) for a in b if a for c in a)", out: "x = [f(a) for a in b if a for c in a]"}
      - in: "async def f(): return list(await a for a in b)"
      - in: x = list(next(a) for a in b)
      - in: "def f(list): return list(a for a in b)"

  - id: set-comprehension
    description: Write a set comprehension rather than pass a generator or a list to set.
    match: p:Call[func/p:Name/@id = 'set'][count(args/*) = 1][not(keywords/*)][args/p:GeneratorExp or args/p:ListComp]
    where: *synchronous-builtin
    vars: *context
    let: {E: args/*/elt/*, CLAUSES: args/*/generators/*}
    replace: "{$E for $$$CLAUSES}"
    tests:
      - {in: "x = set(a.b for a in c), set([a for a in c])", out: "x = {a.b for a in c}, {a for a in c}"}
      - in: "set = frozenset\nx = set(a for a in b)"

  - id: dict-comprehension
    description: Write a dict comprehension rather than pass pairs to dict.
    match: >-
      p:Call[func/p:Name/@id = 'dict'][count(args/*) = 1][not(keywords/*)][args/p:GeneratorExp or args/p:ListComp]
        [count(args/*/elt/p:Tuple/elts/*) = 2][not(args/*/elt/*/elts/p:Starred)]
    where: *synchronous-builtin
    vars: *context
    let: {K: "args/*/elt/*/elts/*[1]", V: "args/*/elt/*/elts/*[2]", CLAUSES: args/*/generators/*}
    replace: "{$K: $V for $$$CLAUSES}"
    tests:
      - {in: "x = dict((k, f(v)) for k, v in pairs)", out: "x = {k: f(v) for k, v in pairs}"}
      - in: x = dict(pair for pair in pairs)
      - in: x = dict(((k, 1) for k in keys), extra=2)

  # ---- Operators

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

  # ---- Last, since the class that it makes has no @shadows for the others to read

  - id: useless-object-base
    description: Every class inherits from object without saying so.
    pattern: "class $C($B): $$$BODY"
    where: bases/p:Name[@id = 'object']/@resolved = 'builtins.object'
    replace: "class $C: $$$BODY"
    tests:
      - {in: "@final\nclass A(object):  # a\n    x = 1", out: "@final\nclass A:  # a\n    x = 1"}
      - in: "class A(B, object): pass"
      - in: "from mine import object\nclass A(object): pass"
