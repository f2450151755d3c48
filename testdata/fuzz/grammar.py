"""The pieces that random programs are made of.

In a template, $int is a fresh expression of that type and $INT a variable of it,
the same one throughout the template ($INT2 is another). A type is only what a
value usually is: the "surprises" break every one of them in mid-loop. Operands
that could make a value grow fast are kept small, so that programs end quickly.
"""

VARIABLES = {
    "int": ["i0", "i1", "i2", "i3"],
    "float": ["f0", "f1", "f2"],
    "bool": ["b0", "b1"],
    "str": ["s0", "s1"],
    "ints": ["xs", "ys"],
    "floats": ["fs", "gs"],
    "grid": ["grid"],
    "dict": ["table"],
    "set": ["seen"],
    "pair": ["pair"],
    "bytes": ["buffer"],
    "vec": ["u", "v"],
    "cell": ["cell"],
    "box": ["box", "crate"],
    "noisy": ["p", "q"],
    "func": ["fn"],
    "complex": ["z0", "z1"],
    "word": ["h0", "h1"],
    "places": ["places"],
    "tally": ["tally"],
    "heap": ["heap"],
    "shape": ["shape", "other"],
    "mode": ["mode"],
    "subject": ["subject"],
}

SMALL = ["0", "1", "2", "3", "5", "7", "10", "(-1)", "(-2)", "(-5)", "255", "257"]
EDGES = [f"({sign}{2**bits + offset})" for bits in (30, 31, 32, 53, 60, 62, 63, 64) for offset in (-1, 0, 1) for sign in ("", "-")]

# Expressions that name no variable.
LITERALS = {
    "int": SMALL * 3 + ["$edge"] * 6,
    "float": ["0.5", "1.0", "(-1.5)", "2.25", "0.1", "3.0", "100.0"] * 3
    + ["0.0", "(-0.0)", "1e308", "5e-324", "9007199254740992.0", "9.223372036854775808e18", "NAN", "INF", "(-INF)"],
    "bool": ["True", "False"],
    "str": ["'a'", "'abc'", "'a b  c'", "'12'", "'hello'", "''", "'caf\\xe9'", "'\\u20acx'", "'z\\U0001f600'"],
    "ints": ["[1, 2, 3, 4, 5]", "[4, -2, $edge, 0]", "list(range(8))", "([0] * 6)", "[$small, $small, $small]"],
    "floats": ["[0.5, 1.5, -2.0]", "([1.25] * 5)", "[k * 0.5 for k in range(6)]", "[-0.0, 1e300, NAN, 2.0]"],
    "grid": ["[[r * c + 1.0 for c in range(3)] for r in range(3)]", "([[0.5, 1.5, 2.5]] * 3)"],
    "dict": ["{}", "{0: 1, 1: 2, 2: 4}", "{k: k * k for k in range(5)}", "{'a': 1, 3: 4}"],
    "set": ["set()", "{1, 2, 3}"],
    "pair": ["(1, 2.5)", "($edge, -0.0)"],
    "bytes": ["bytearray(b'abcd')", "bytearray(5)"],
    "vec": ["Vec(1, 2.0)", "Vec($small, -0.5)", "Vec($edge, 1e10)"],
    "cell": ["Cell(1)", "Cell(2, Cell(3, Cell(4)))"],
    "box": ["Box(1, 0.5)", "Box($small, -2.0)", "Box($edge, 3.0)"],
    "noisy": ["Noisy($tag)"],
    "func": ["abs", "(lambda a: a + 1)", "tick"],
    "complex": ["1j", "0j", "(0.5 - 1.5j)", "(-0.75 + 0.1j)", "complex(-0.0, -0.0)", "complex(2, -0.0)", "(1e308 + 1e308j)", "5e-324j", "complex(INF, 1)"],
    "word": ["0xCBF29CE484222325", "0x9E3779B97F4A7C15", "0xFFFFFFFFFFFFFFFF", "0x8000000000000000", "88172645463325252", "5381", "0", "1"],
    "places": ["{}", "{(0, 0): 1, (1, 2): 3, (-1, -2): 4}", "{(r, c): r - c for r in range(3) for c in range(3)}"],
    "tally": ["collections.Counter()", "collections.Counter([1, 1, 2])", "collections.defaultdict(int)"],
    "heap": ["[]", "[1, 3, 2, 7]", "[-5, 0, 0, 4, 9]"],
    "shape": ["Shape(3)", "Square(2)", "Square($small)", "Tile(5)"],
    "mode": ["Mode.OFF", "Mode.ON", "Mode.AUTO", "Rank.HIGH"],
    "subject": ["Point(0, 0.0)", "Point(3, 0.5)", "Span(1, 4)", "Square(2)", "7"],
}

# What a variable of each type may hold instead.
IMPOSTORS = {
    "int": ["2.5", "True", "$edge", "2 ** 70", "Odd(3)", "-0.0", "Meddler(2)", "None", "NAN"],
    "float": ["3", "False", "2 ** 62", "Fuzzy(1.5)", "10 ** 400", "1j", "'x'"],
    "bool": ["0", "2", "None", "[]", "0.0"],
    "str": ["['a', 'b']", "b'ab'", "('a',)"],
    "ints": ["[1, 2.5, True]", "Shifted([3, 1, 2])", "(1, 2, 3)", "[]", "GL", "[Meddler(1), 2]", "bytearray(b'xy')"],
    "floats": ["[1, 2, 3]", "[Fuzzy(1.0), 2.0]", "(0.5, 1.5)", "{0: 1.5, 1: 2.5}"],
    "grid": ["[[1, 2, 3]] * 3", "[[1.0, 2.0, 3.0], (4.0, 5.0, 6.0), [7.0]]"],
    "dict": ["{0: 1.5, 1.0: True}", "[0, 1, 2, 3, 4]", "vars(Vec(1, 2))", "{0: Meddler(1), 1: Meddler(2)}", "collections.OrderedDict({2: 1, 0: 3})"],
    "set": ["frozenset({1})"],
    "pair": ["[1, 2.5]", "(1.5, 2)", "(1, 2.0, 3)", "'ab'"],
    "bytes": ["b'abc'", "[1, 2, 3]"],
    "vec": ["SubVec(2, 1.5)", "Vec(1.5, 2)", "SubVec(Odd(1), Fuzzy(2.0))", "None"],
    "cell": ["None", "Cell(1.5)"],
    "box": ["Box(1.5, 2)", "Box(True, Fuzzy(1.0))", "Box(Meddler(1), 0.0)", "None"],
    "noisy": ["None", "[Noisy($tag), Noisy($tag)]"],
    "func": ["float", "Odd", "(lambda a, b=2: a * b)"],
    "complex": ["2", "-0.0", "True", "complex(NAN, 0)", "Fuzzy(1.5)"],
    "word": ["-1", "-(2 ** 63)", "2 ** 64", "2 ** 127", "2 ** 130 + 5", "True", "Odd(7)", "1.0"],
    "places": ["{(0.0, 0): 1, (True, 2): 2.5}", "{(0, 0): Meddler(1), 'a': 2}", "collections.defaultdict(int)", "{Span(0, 0): 5}"],
    "tally": ["{0: 1, 1: 2}", "collections.OrderedDict({1: 2, 0: 1})", "collections.defaultdict(lambda: tick(0.5))"],
    "heap": ["[0.5, 1, True]", "[NAN, 1.0, 2]", "[Odd(1), Odd(2)]", "Shifted([1, 2])", "[(1, 2), (1, 3)]"],
    "shape": ["Square(1.5)", "Tile(Odd(2))", "Shape", "None"],
    "mode": ["1", "2.0", "None", "'ON'", "Odd(2)"],
    "subject": ["None", "True", "[1, 2]", "'ab'", "Point(None, 1)", "Tile(1)"],
}

WORDS = {
    "small": SMALL,
    "edge": EDGES,
    "index": ["0", "1", "2", "-1", "-2"],
    "step": ["1", "2", "3", "-1", "-2"],
    "count": ["0", "1", "3", "4", "6", "9", "12"],
    "divisor": ["2", "3", "7", "8", "1000003", "-1", "-3", "-4", "$edge"],
    "compare": ["<", "<=", "==", "!=", ">", ">="],
    "additive": ["+", "-"],
    "mask": ["MASK", "MASK", "0xFFFFFFFFFFFFFFFF", "0xFFFFFFFF", "(2 ** 63 - 1)", "(2 ** 128 - 1)"],
    "modulus": ["PRIME", "(2 ** 61 - 1)", "(2 ** 64)", "18446744073709551557", "1000000007"],
    "multiplier": ["PRIME", "0x100000001B3", "6364136223846793005", "0xBF58476D1CE4E5B9", "33"],
    "shift": ["1", "7", "13", "31", "33", "63", "64", "($int & 127)"],
    "place": ["($int % 3, $int % 3)", "($COUNTER, $small)", "($INT, $INT2)", "($small, $bool, $COUNTER)", "($str, $small)"],
    "bitwise": ["&", "|", "^"],
    "error": ["ArithmeticError", "(LookupError, ValueError)", "TypeError", "Exception", "Exception"],
    "number": ["$int", "$float", "$bool"],
    "any": ["$int", "$float", "$bool", "$str"],
    "when": ["$COUNTER == 2", "$COUNTER % 3 == 1", "$COUNTER > 3", "$bool"],
}

# Each function draws on "core" and a few other topics, so that some stay simple enough to be fully typed.
EXPRESSIONS: dict[str, dict[str, list[str]]] = {
    "core": {
        "int": [
            "($int $additive $int)", "($int $additive $int)", "($INT $additive $small)", "($int * $small)",
            "($int * ($int % 1000003))", "($INT * $edge)", "($int // $divisor)", "($int % $divisor)",
            "($int // ($int or 1))", "($int % ($int or 3))", "(-$int)", "($int if $bool else $int)", "$COUNTER", "$COUNTER",
        ],
        "bool": [
            "($int $compare $int)", "($int $compare $int)", "($int $compare $int $compare $int)", "(not $bool)",
            "($bool and $bool)", "($bool or $bool)", "($INT % 2 == 0)", "(not $int)",
        ],
    },
    "bits": {
        "int": [
            "($int $bitwise $int)", "(~$int)", "($int << ($int & 7))", "($int >> ($int & 127))", "($small << ($int % 70))",
            "($int & 0xFFFFFFFF)", "($int >> $small)", "($int + $bool)", "(($int % 100000) ** ($int % 6))", "($int // $int)",
            "($int and $int)", "($int or $int)", "($INT := $int)", "(+$bool)", "($bool $additive $bool)",
        ],
        "bool": ["($bool $bitwise $bool)", "($bool $compare $int)", "($bool is True)"],
    },
    "floats": {
        "float": [
            "($float $additive $float)", "($float $additive $number)", "($number * $float)", "($float * $float + $float)",
            "($float / ($number or 2))", "($int / ($int or 3))", "($number / $number)", "($float // $divisor)",
            "($float % $divisor)", "($number % ($float or 1.5))", "($number // ($float or 0.5))", "(-$float)", "($float ** 2)",
            "($float ** $small)", "($float ** 0.5)", "(($int % 9) ** -1)", "($float if $bool else $number)", "($float or $float)",
        ],
        "bool": ["($float $compare $float)", "($float $compare $int)", "($int $compare $float)", "(not $float $compare $float)", "(not $float)"],
    },
    "builtins": {
        "int": [
            "abs($int)", "min($int, $int)", "max($int, $int, $int)", "int($number)", "round($float)", "divmod($int, $divisor)[$index % 2]",
            "pow($int, 3, 1009)", "math.floor($number)", "math.ceil($float)", "math.gcd($int, $int)", "math.isqrt(abs($int))",
            "$INT.bit_length()", "math.trunc($number)", "round($int)", "abs($bool)", "max($bool, $int)", "sum(range($count))", "len(range($small, $small, $step))",
        ],
        "float": [
            "abs($float)", "min($float, $number)", "max($number, $float)", "float($number)", "math.sqrt(abs($number))", "math.sqrt($float)",
            "math.sin($number)", "math.exp($float)", "math.log($number)", "math.hypot($float, $int)", "round($float, 2)", "math.pi",
            "math.pow($number, $small)", "math.copysign($number, $number)", "math.fabs($number)", "math.cos($float)", "math.atan2($number, $float)",
            "divmod($float, $divisor)[$index % 2]", "min($int, $float, $float)",
        ],
        "bool": ["bool($number)", "isinstance($number, int)", "isinstance($number, (float, bool))", "(type($number) is float)", "math.isnan($number)", "math.isfinite($number)"],
    },
    "lists": {
        "int": [
            "$INTS[$int % len($INTS)]", "$INTS[$int % len($INTS)]", "$INTS[$index]", "$INTS[$COUNTER]", "$INTS[-($COUNTER % 3)]", "$INTS[$bool]",
            "len($ints)", "sum($ints)", "max($ints, default=0)", "$INTS.count($int)", "sum($int + k for k in $ints)", "$PAIR[0]",
        ],
        "float": [
            "$FLOATS[$int % len($FLOATS)]", "$FLOATS[$index]", "$GRID[$int % 3][$COUNTER % 3]", "sum($floats)", "min($FLOATS)",
            "sum(a * b for a, b in zip($floats, $ints))", "$pair[1]",
        ],
        "bool": [
            "($int in $ints)", "($int not in (1, 2, 3))", "($ints $compare $ints)", "any(k > $int for k in $ints)",
            "all(k for k in $ints)", "(not $ints)", "($INTS is $INTS2)", "(($int, $int) $compare ($int, $int))",
        ],
        "ints": [
            "[$int, $int, $int]", "$INTS[$small:]", "$INTS[$int:$int]", "$INTS[::$step]", "$INTS[$small:$small:$step]", "($ints + $ints)[:12]",
            "[k + $int for k in $ints]", "[k for k in range($count) if k $compare $int]", "sorted($ints)", "list(reversed($INTS))",
            "([$int] * $count)", "[*$ints, $int][-9:]", "sorted($INTS, key=lambda k: k % 3)",
        ],
        "floats": ["[$float, $float]", "[k * $float for k in $floats]", "$FLOATS[:]", "$GRID[$index]", "([$float] * 4)"],
        "pair": ["($int, $float)"],
    },
    "strings": {
        "str": [
            "($str + $str)[:20]", "$STR[$int:$int]", "$STR[::$step]", "$STR[$int % (len($STR) or 1)]", "$str.upper()", "$str.strip()",
            "str($int % 10 ** 30)", "repr($float)", "f'{$INT % 999}:{$FLOAT:.2f}{$STR!r:>6.6}{$BOOL}'", "('%d|%.4s' % ($small, $str))",
            "'-'.join($str.split())", "''.join(c for c in $str if c != 'a')", "($str * ($int % 3))[:20]", "chr($int % 300)", "$str.replace('a', 'bb')[:20]",
        ],
        "int": ["len($str)", "ord($STR[$index])", "$str.find($str)", "$str.count('a')", "int($str)", "$BYTES[$int % len($BYTES)]"],
        "bool": ["($str $compare $str)", "($str in $str)", "$str.startswith($str)", "$str.isdigit()", "$STR[$index].isalpha()", "($STR[$index] $compare 'b')", "chr($int % 300).isspace()", "($STR[:1] in 'aeh')", "(not $str)"],
    },
    "dicts": {
        "int": ["$DICT.get($int % 5, $int)", "$DICT[$int % 3]", "len($DICT)", "$DICT.setdefault($int % 7, $int)", "$DICT.pop($int % 7, 0)", "sum($DICT.values())", "len($set)"],
        "bool": ["($int in $DICT)", "($str not in $DICT)", "($int in $SET)", "($dict == $dict)"],
        "dict": ["{$int: $int, $int: $int}", "{k: $int for k in range($count)}", "{**$DICT, $small: $int}"],
        "set": ["{$int % 9, $int % 9}", "($SET $bitwise $set)", "{k % 4 for k in range($count)}"],
    },
    "objects": {
        "int": ["$VEC.x", "$VEC.x", "$vec.x", "$VEC.bump()", "$VEC.bump(step=$int)", "$vec.size", "$VEC.scale", "Vec.bump($VEC, $int)", "$CELL.value"],
        "float": ["$VEC.y", "$vec.y", "$vec.dot($vec)"],
        "bool": ["($vec == $vec)", "($vec != $vec)", "($vec < $vec)", "($vec > $vec)", "(not $vec)", "isinstance($vec, SubVec)", "($CELL.next is None)"],
        "vec": ["Vec($int, $float)", "Vec(y=$float, x=$int)", "($vec $additive $vec)", "($vec + $vec * $small)", "(-$vec)", "($VEC if $bool else $vec)"],
        "cell": ["Cell($int, $CELL)", "($CELL.next or $CELL)"],
    },
    "classes": {
        "int": ["$BOX.x", "$box.x", "$box.peek($int)", "$BOX.poke($int)", "$box[$int]", "$box.size", "len($BOX.items)", "$BOX.items[$index]", "Point($int, $float).x"],
        "float": ["$BOX.y", "$box.y", "$box($float)", "Point($int, y=$float).y", "Point($int).y"],
        "bool": ["($box < $box)", "($BOX is $box)", "(Point($int, $float) == Point($int))"],
        "box": ["Box($int, $float)", "($box + $box)", "($number * $box)", "($BOX if $bool else $box)", "$box.itself()"],
    },
    "calls": {
        "int": ["mix($int, $int)", "mix($int, $number)", "mix(i1=$int, i0=$int)", "mix($int)", "fib($int % 7)", "split($int, $float)[0]", "$FUNC($int)", "tick($int)"],
        "float": ["blend($float, $number)", "blend(*($float, $float))", "tick($float)"],
        "func": ["mix", "(lambda a: a + $INT)", "(lambda a, b=$int: a - b)"],
    },
    "generators": {
        "int": ["sum(stream($count, $int))", "next(stream($count, $int), -1)", "max(stream(3, $int), default=0)"],
        "ints": ["list(stream($count, $int))[:9]"],
    },
    "complexes": {
        "complex": [
            "($complex $additive $complex)", "($complex * $complex)", "($COMPLEX * $COMPLEX + $complex)", "($complex / $complex)", "(-$complex)",
            "($complex $additive $number)", "($number $additive $complex)", "($complex * $number)", "($number * $complex)", "($complex / $number)",
            "($number / $complex)", "complex($number, $number)", "$COMPLEX.conjugate()", "($complex ** 2)", "($complex if $bool else $complex)",
            "sum(k * $COMPLEX for k in $floats)", "sum(k for k in ($number, $complex, $number, 0.1))",
        ],
        "float": ["$complex.real", "$COMPLEX.imag", "abs($complex)", "sum(k * 0.1 for k in range($count))", "sum(k for k in ($number, $float, $number, 0.1))"],
        "bool": ["(abs($COMPLEX) $compare 2)", "($complex == $complex)", "($complex != $number)", "(not $complex)"],
    },
    "hashes": {
        "word": [
            "($word * $multiplier & $mask)", "(($word ^ $int) * $multiplier & $mask)", "(($word * $multiplier + $word) % $modulus)", "($word * $word % $modulus)",
            "($WORD ^ $WORD >> $shift)", "(($WORD ^ $WORD << $shift) & $mask)", "(($WORD << $shift | $WORD >> $shift) & $mask)", "(($word $additive $word) & $mask)",
            "($word $bitwise $word)", "($word // $modulus)", "(~$word & $mask)", "($word if $bool else $int)", "pow($word, 5, $modulus)", "scramble($word)",
        ],
        "int": ["($word >> $shift)", "($word % $divisor)", "($word & 255)", "$WORD.bit_count()", "($word * $multiplier >> 64 & 1023)"],
        "float": ["(($word >> 11) / 2 ** 53)", "($word / $mask)"],
        "bool": ["($word $compare $word)", "($word $compare $int)", "(not $word & $mask)"],
    },
    "tables": {
        "int": [
            "$PLACES.get($place, 0)", "$PLACES[$place]", "$TALLY[$int % 4]", "len($PLACES)", "sum(a * b for a, b in $DICT.items())", "max(k for k in $DICT)",
            "bisect.bisect_left($HEAP, $number)", "bisect.bisect($ints, $int)", "min($HEAP, default=0)", "max($ints)", "Span($int, $int).stop", "Span(stop=$int, start=1)[0]",
        ],
        "bool": ["($place in $PLACES)", "($place not in $SET)", "($int in $TALLY)", "(Span($int, $int) $compare $place)"],
        "ints": ["list($DICT.values())", "[k for k in $DICT]", "list(range($small, $count, $step))", "$HEAP[::$step]"],
    },
    "inheritance": {
        "int": [
            "$SHAPE.area()", "$shape.area()", "$SHAPE.grown($int)", "$SHAPE.grown($int, times=$small)", "Shape.double($int)", "Square.double($int)", "$SHAPE.double($int)",
            "$shape.side", "Shape.area($SHAPE)", "$SHAPE.corners",
        ],
        "bool": ["isinstance($shape, Square)", "isinstance($SHAPE, (Tile, int))", "isinstance($any, (str, float))"],
        "shape": ["Square($int)", "Tile($int)", "Shape.unit()", "Tile.unit()", "$SHAPE.unit()", "($SHAPE if $bool else Square($int))"],
    },
    "patterns": {
        "int": ["classify($subject, $mode)", "Span($int, $int).stop"],
        "bool": ["($MODE == $mode)", "($MODE != Mode.ON)", "($MODE is Mode.OFF)", "($int == Rank.LOW)"],
        "mode": ["($MODE if $bool else $mode)"],
        "subject": ["Point($int, $float)", "Span($int, $int)", "$int", "($int, $float)", "($SUBJECT if $bool else Square($int))"],
    },
    "globals": {"int": ["G0", "G0", "G1", "GL[$index]", "len(GL)", "TICKS"], "float": ["GF"]},
    "surprises": {"int": ["rebind('G0', $number)", "note($int)", "Odd($small)"], "float": ["Fuzzy(0.5)"]},
    "finalisers": {"int": ["Noisy($tag).tag", "len([Noisy($tag), $NOISY])"], "noisy": ["($NOISY if $bool else Noisy($tag))"]},
}  # fmt: skip

# $block is a nested block, $body that of a loop, and $inner that of a nested function.
LOOPS = {
    "core": [
        "for $N in range($count):\n$body", "for $N in range(12):\n$body", "for $N in range($small, $count, $step):\n$body",
        "for $N in range($INT % 7 + 2):\n$body", "for $N in range(9, -1, -1):\n$body\nelse:\n$block",
        "$N = 0\nwhile $N < $count:\n    $N += 1\n$body", "$N = 9\nwhile ($N := $N - 1) > 0 and ($N > 4 or $bool):\n$body\nelse:\n$block",
    ],
    "bits": ["$INT = $edge\nfor $N, $INT2 in enumerate(range($INT - 3, $INT + 3)):\n$body", "$INT = $edge\nfor $INT2 in range($INT - 2, $INT + 3, 2):\n    $N += 1\n$body"],
    "lists": [
        "for $N, $INT in enumerate($INTS):\n$body", "for $INT in $ints:\n    $N += 1\n$body", "for $N in range(len($INTS)):\n$body",
        "for $INT, $FLOAT in zip($ints, $floats):\n    $N += 1\n$body", "for $INT in reversed($INTS):\n    $N += 1\n$body",
        "for $FLOATS in $GRID:\n    $N += 1\n$body", "for $N, $FLOAT in enumerate($FLOATS, $small):\n$body",
    ],
    "strings": ["for $N, $STR in enumerate($str):\n$body", "for $INT in $BYTES:\n    $N += 1\n$body"],
    "dicts": ["for _, $INT in $DICT.items():\n    $N += 1\n$body", "for $INT in sorted($SET):\n    $N += 1\n$body"],
    "tables": [
        "for $INT in $DICT:\n    $N += 1\n$body", "for $INT in $DICT.values():\n    $N += 1\n$body", "for ($INT, _), $INT2 in $PLACES.items():\n    $N += 1\n$body",
        "for $N, ($INT, $INT2) in enumerate($DICT.items()):\n$body", "for $INT, $INT2 in zip($DICT, $ints):\n    $N += 1\n$body",
        "for $INT, $INT2 in zip(stream($count, 1), $DICT.values()):\n    $N += 1\n$body", "for $INT in $TALLY.keys():\n    $N += 1\n$body",
    ],
    "generators": [
        "for $INT in stream($count, $int):\n    $N += 1\n$body", "for $N, $INT in enumerate(k * $INT2 % 999 for k in range($count)):\n$body",
        "for $INT in relay($count):\n    $N += 1\n$body",
    ],
}  # fmt: skip

STATEMENTS = {
    "core": [
        "$INT = $int", "$INT = $int", "$INT $additive= $int", "$INT $additive= $int", "$INT *= $small", "$INT = $INT * 1000003 + $int",
        "$INT %= $divisor", "$INT //= $divisor", "$BOOL = $bool", "$INT, $INT2 = $INT2, $INT + $int", "$INT = $INT2 = $int",
        "if $bool:\n$block", "if $bool:\n$block\nelse:\n$block", "if $when:\n$block\nelif $int:\n$block", "if $when:\n    $jump",
    ],
    "bits": ["$INT $bitwise= $int", "$INT <<= 9", "$INT >>= 1", "$BOOL $bitwise= $bool", "$INT = $bool"],
    "floats": ["$FLOAT = $float", "$FLOAT $additive= $float", "$FLOAT $additive= $number", "$FLOAT *= $float", "$FLOAT /= $divisor", "$FLOAT, $FLOAT2 = $float, $FLOAT"],
    "builtins": ["$INT, $INT2 = divmod($int, $divisor)", "$FLOAT = $float", "$FLOAT = max($FLOAT, $float)"],
    "lists": [
        "$INTS[$int % len($INTS)] = $int", "$INTS[$index] $additive= $int", "$FLOATS[$int % len($FLOATS)] = $float", "$FLOATS[$index] += $float",
        "$FLOAT = $FLOATS[0]\n$FLOATS[0] *= $float", "$FLOATS[0] = $FLOATS2[1] = $float", "$GRID[$index][$COUNTER % 3] $additive= $float",
        "$INTS[0], $INTS[-1] = $INTS[-1], $INTS[0]", "$INT, $INTS[$INT % 2] = $int, $int", "if len($INTS) < 14:\n    $INTS.append($int)",
        "if len($INTS) > 2:\n    $INT = $INTS.pop()", "$INTS.insert($small, $INTS.pop($index))", "$INTS = $ints", "$FLOATS = $floats",
        "$INTS[:3] = $INTS[2::-1]", "$INTS[1:3] = $ints[:2]", "del $INTS[$small:$small]", "$INTS.sort()", "$INTS.reverse()",
        "if len($INTS) < 14:\n    $INTS += $ints", "$PAIR = $pair", "$INT, $FLOAT = $pair", "$INT, *$INTS = $ints + [1, 2]", "$FLOAT, _, $FLOAT2 = $GRID[$index]",
    ],
    "strings": ["$STR = $str", "$STR += $str[:2]", "$STR2 = $STR\n$STR += 'x'", "$BYTES[$index] = $int & 255", "$BYTES[0] += $small"],
    "dicts": [
        "$DICT[$int % 5] = $int", "$DICT[$str] = $int", "$DICT[$INT % 4] = $DICT.get($INT % 4, 0) + 1", "$DICT[$small] += $int", "$DICT = $dict",
        "if $INT in $DICT:\n    del $DICT[$INT]", "$DICT[$bool, $small] = $int", "$SET.add($int % 11)", "$SET.discard($int)", "$SET = $set",
    ],
    "objects": [
        "$VEC = $vec", "$VEC += $vec", "$VEC.x = $int", "$VEC.x $additive= $int", "$VEC.y = $float", "$VEC.y *= $float", "$FLOAT = $VEC.y\n$VEC.y += $float",
        "$VEC.x, $VEC2.x = $VEC2.x, $int", "$CELL = $cell", "$CELL.value += $int", "if $vec:\n$block",
        "match $vec:\n    case SubVec():\n        $INT += 1\n    case Vec(x=0 | 1, y=$FLOAT):\n        pass\n    case Vec(x=$INT) if $bool:\n        pass",
    ],
    "classes": [
        "$BOX = $box", "$BOX = $BOX2", "$BOX += $box", "$BOX.x $additive= $int", "$BOX.y = $float", "$BOX.items[$index] = $int", "$BOX.poke($int)",
        "$BOX, $BOX2 = $box, $BOX", "$BOX = $BOX2 = Box($int, $float)\n$BOX.x += 1\n$INT = $BOX2.x", "note($box)", "$BOX.x, $BOX.y = $int, $BOX.x",
        "$INT, $FLOAT = $BOX.both()", "if $when:\n    $BOX.extra = $int", "$INTS = $BOX.items",
    ],
    "calls": [
        "$INT, $FLOAT = split($int, $float)", "$FUNC = $func", "def $DEF(k):\n$inner\n    return k + $int\n$INT = $DEF($int) + $INT\n$INT2 += $DEF(1)",
        "def $DEF(k):\n    return k $additive $INT\n$FUNC = $DEF",
    ],
    "generators": [
        "source = stream(5, $int)\n$INT = next(source, 0)\ntry:\n    $INT2 += source.send($int)\nexcept StopIteration as stop:\n    note(stop.value)\ndel source",
        "source = relay(4)\nnext(source, 0)\ntry:\n    note(source.throw(KeyError($small)))\nexcept (KeyError, StopIteration):\n    $INT += 1\nsource.close()",
    ],
    "exceptions": [
        "try:\n$block\nexcept $error:\n$block", "try:\n$block\nexcept $error as error:\n    note((type(error).__name__, str(error)))\nelse:\n$block",
        "try:\n$block\nfinally:\n$block", "try:\n    $INT += 1\n    $INT2 = $int // ($COUNTER - 2)\n$block\nexcept ZeroDivisionError:\n$block\nfinally:\n$block",
        "with Guard($bool) as $INT:\n$block", "if $when:\n    raise ValueError($small)", "assert $when or $bool, $small",
        "try:\n    if $when:\n        raise KeyError($small)\n$block\nexcept KeyError:\n$block",
    ],
    "complexes": ["$COMPLEX = $complex", "$COMPLEX = $complex", "$COMPLEX $additive= $complex", "$COMPLEX *= $number", "$FLOAT = $float", "$COMPLEX, $COMPLEX2 = $complex, $COMPLEX"],
    "hashes": [
        "$WORD = $word", "$WORD = $word", "$WORD ^= $int\n$WORD *= $multiplier\n$WORD &= $mask", "$WORD ^= $WORD << $shift & $mask", "$WORD = ($WORD * 31 + $int) % $modulus",
        "$WORD, $WORD2 = $WORD2, $word", "$INTS[0] = $word", "if $when:\n    rebind('MASK', 255)", "if $when:\n    rebind('PRIME', -7)",
    ],
    "tables": [
        "$PLACES[$place] = $int", "$PLACES[$INT % 3, $COUNTER] = $PLACES.get(($INT % 3, $COUNTER), 0) + $number", "$PLACES[0, 0] += $int", "$PLACES.pop($place, 0)",
        "if ($INT, $INT2) not in $SET:\n    $SET.add(($INT, $INT2))", "$TALLY[$int % 4] += $int", "if $INT in $DICT:\n    $DICT[$INT] += $number\nelse:\n    $DICT[$INT % 9] = 1",
        "$INT2 = $DICT.get(1, 0)\n$DICT[1] = $int", "if $when:\n    $DICT[$int % 9] = $DICT.pop($int % 3, 0)", "if $when:\n    $DICT.clear()", "$DICT = $dict",
        "if len($HEAP) < 14:\n    heapq.heappush($HEAP, $number)", "if $HEAP:\n    $INT = heapq.heappop($HEAP)", "if len($HEAP) < 14:\n    bisect.insort($HEAP, $int)",
        "$DICT[$STR] = $DICT.get($STR, 1000) + $number", "$INT, $INT2 = Span($int, $int)", "$HEAP[$small:$small] = $ints[:1]\ndel $HEAP[14:]",
    ],
    "inheritance": [
        "$SHAPE = $shape", "$SHAPE = $shape", "$SHAPE.side = $int", "$SHAPE.side $additive= $int", "$INT += $SHAPE.area()", "note($shape)",
        "if $when:\n    Shape.area = lambda self: 0.5", "if $when:\n    Shape.double = staticmethod(abs)", "if $when:\n    Square.double = classmethod(lambda cls, n: 3)",
        "if $when:\n    Shape.corners = $number", "if $when:\n    Shape.grown.__kwdefaults__['times'] = $number", "if $when:\n    $SHAPE.__class__ = Tile",
    ],
    "patterns": [
        "$MODE = $mode", "$SUBJECT = $subject", "$SUBJECT = $subject", "$INT += classify($SUBJECT, $MODE)",
        "match $subject:\n    case Point($INT, $FLOAT):\n        $INT2 += $INT\n    case Span(stop=$INT) | Shape(side=$INT) if $bool:\n        $INT += 1",
        "match $SUBJECT, $mode:\n    case Point(x=$INT), Mode.ON:\n        $INT += 1\n    case (int($INT), float($FLOAT)), _:\n        $FLOAT += $INT",
        "match $int, $bool:\n    case 0 | 1, True:\n        $INT = 2\n    case $INT, _ if $INT > $small:\n        $INT2 -= $INT",
        "match $ints:\n    case [$INT, $INT2]:\n        $INT += $INT2\n    case [_, *_, $INT]:\n        $INT -= 1",
        "if $when:\n    Point.__match_args__ = ('y', 'x')", "if $when:\n    Point.x = property(lambda self: tick(4), lambda self, value: None)",
    ],
    "globals": ["G0 $additive= $int", "G1 = $int", "GF *= $float", "GL[0] = $int", "$INT += G0 * $COUNTER"],
    "surprises": [
        *["if $when:\n    $swap"] * 8,
        "if $when:\n    G0 = $number", "if $when:\n    rebind('GF', 2)", "if $when:\n    rebind('abs', lambda a: a + 1)",
        "if $when:\n    rebind('len', lambda a: builtins.len(tick(a)) // 2 + 1)", "if $when:\n    rebind('range', lambda *a: [2, 1.0, True])",
        "if $when:\n    rebind('min', max)", "if $when:\n    rebind('fib', abs)", "if $when:\n    rebind('mix', lambda i0, i1=0: 0.5)",
        "if $when:\n    rebind('Vec', SubVec)\n    $VEC = $vec\n    rebind('Vec', SubVec.__base__)", "if $when:\n    Vec.scale = $number", "if $when:\n    Vec.__add__ = Vec.__sub__",
        "if $when:\n    Vec.bump = lambda self, step=0: -1", "if $when:\n    Vec.x = property(lambda self: 9, lambda self, value: None)",
        "if $when:\n    $VEC.bump = lambda step=0: 11\n    $INT = $VEC.bump()\n    del $VEC.bump", "if $when:\n    $VEC.__class__ = SubVec",
        "if $when:\n    del $VEC.x\n    $VEC.x = $number", "if $when:\n    vars($VEC)['y'] = $number", "if $when:\n    $INTS[0] = $number",
        "if $when:\n    $FLOATS[-1] = $number", "if $when:\n    del $INTS[1:]", "if $when:\n    del $INT\n    if $COUNTER != 3:\n        $INT = 1",
        "GL[0] = Meddler(1)\n$INT += G0 + GL[-1]\nGL[0] = 0\n$INT += G0 + GL[-1]", "note(locals().get('$INT'))", "note($any)",
    ],
    "observers": [
        "observers.look()", "if $when:\n    observers.look()", "$INT += observers.Spy()", "$INT = $int + observers.look() + $INT",
        "if $when:\n    observers.assign('$INT', $number)", "$INT2 = $INT + observers.assign('$INT', $int) + $INT", "observers.assign('$FLOAT', $float)\n$FLOAT += 1",
        "if $when:\n    observers.assign('$INTS', (4, 5, 6))\n$INT = $INTS[0]", "GL[0] = observers.Witness(1)\n$INT += 300\nGL[0] = $INT",
        "$INT2 = observers.Witness($small)\n$FLOAT += 0.5\n$INT2 = $int", "$VEC = Vec($int, $float)\n$INT += observers.census(Vec)",
        "$VEC = Vec($int, $float)\nif $when:\n    observers.watch($VEC)", "$VEC = Vec($small, $float)\n$VEC.x += fib(3)\nobservers.look()",
        "def $DEF(k):\n    return k + $INT\nif $when:\n    observers.set_cells($DEF, $number)\n$INT2 = $DEF(1) + $INT",
        "if $when:\n    observers.swap_code(mix, lambda i0, i1: 0.5)\n$INT = mix($int, $int)",
        "if $when:\n    observers.swap_code(Vec.bump, lambda self, step: -3)\n$INT += $VEC.bump()",
        "observers.trace($when)\n$INT += mix($int, 1) + $VEC.bump() + fib(2)",
    ],
    "finalisers": ["$NOISY = $noisy", "$NOISY = None", "$NOISY, $NOISY2 = $NOISY2, Noisy($tag)", "Noisy($tag)", "note($small)", "del $NOISY\n$NOISY = Noisy($tag)"],
}  # fmt: skip
