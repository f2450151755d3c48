"""Print random programs, as a JSON list, that move values about: programs.py FIRST_SEED COUNT."""

from __future__ import annotations

import json
import random
import re
import sys
import textwrap

# $e is an expression, $a one with no parts, $v a variable, $i an index, $f a function,
# $n a number-like expression, $k a literal and $B a block.
MOVING = """
$a; $a; $a; [$e]; [$e, $e]; []; ($e, $e); ($e,); ($e, ($a, $a)); {'k': $e}; {$a: $e}; {$a}; [*$e, $e]; {**$e}
$e[$i]; $v[$i]; $v[$i]; $v[$i][$i]; $v['k']; $v[1:]; ($e or $e); ($e and $e); ($e if $a else $e); ($v := $e)
$f($e, $e); $f($e, $e); $f($a, q=$e); $f($e); $f(*$e); $v($e); $v(); (lambda p: $e)($e); (lambda: $e); (lambda p=$v: p)
[$a for w in $e]; [w for w in $e]; (w for w in $v); list($e); tuple($e); sorted($e); next(iter($e)); dict($e)
$v.pop(); $v.copy(); $v.get('k'); $v.get('k', $e); $v.setdefault('k', $e); dict.setdefault($v, 'k', $e); $v.append
($e + $e); ($v * 2); ($e == $e); ($e in $e); max($e, $e); min($e); len($e); getattr($v, 'none', $e); spy($e); spy.kept
"""
COUNTING = """
$k; $k; $k; $k; $v; $v; $v; ($n + $n); ($n - $n); ($n * $n); ($n // $n); ($n % $n); ($n / $n); ($n ** $i); ($n ** 64); ($n << $i); (1 << $n % 70)
($n >> $n); ($n & $n); ($n | $n); ($n ^ $n); (-$n); (~$n); (not $n); ($n < $n); ($n == $n); ($n <= $n < $n); ($n is None)
($n if $n else $n); ($n or $n); ($n and $n); ($n, $n); [$n, $n]; {$n: $n}; {$n}; ($n, $n, $n)[$n]; 'abc'[$n]; $n[$n]; $n[::$n]
(1, 2, 3)[$n % 3]; (7 // ($n % 4 + $k)); ($n in $n); abs($n); len($n); min($n, $n); max($n); int($n); float($n); str($n); chr($n)
ord($n); divmod($n, $n); round($n); sum($n); sorted($n); list($n); any($n); range($n); range($n, $n, $n); math.sqrt($n); math.floor($n)
f'{$n}'; [$n for w in range($k)]; [7 // w for w in $n]; $f($n, $n); $f($n); $f($k, q=$k); (lambda p: $n)($n); (f0, f1)[$n]($n, $n)
"""
LITERALS = "0 1 1 2 2 3 5 -1 -3 64 True False None 0.0 2.5 1e308 1e999 'a' '' b'x' () 9007199254740993 10**400".split()
STATEMENTS = [
    *["$v = $e"] * 8, "$v = $v = $e", "$v, $v = $e, $e", "$v, $v = $e", "$v, *$v = $e", "$v += $e", "$v -= $e", "$e", "return $e",
    "if $e:\n$B", "if $e:\n$B\nelse:\n$B", "if $v is None:\n$B\nelse:\n$B", "if type($v) is int:\n$B", "del $v",
    "for $v in $e:\n$B", "for $v in range(3):\n$B", "for $v in ($e, $e):\n$B\n    if $a: break\n$B\nelse:\n$B",
    "while spy:\n$B\n    if $a: continue\n$B", "try:\n$B\nfinally:\n$B", "try:\n$B\nexcept Exception as $v:\n$B",
    "def inner(q=$a):\n$B\n    return $e\n$v = inner", "def inner():\n    nonlocal c\n    c = $e\n$v = inner", "G = $e",
]  # fmt: skip
MUTATIONS = [
    "$v.append($e)", "$v.append($e)", "$v.extend($e)", "$v.insert(0, $e)", "$v.add($a)", "$v.update($e)", "list.append($v, $e)",
    "$v[$i] = $e", "$v['k'] = $e", "$v[:1] = $e", "$v[0] += $e", "$v[$i].append($e)", "$f($a, $a).append($e)", "spy.kept = $e",
    "with spy as $v:\n$B", "def inner():\n    yield $e\n$v = inner()", "class Box:\n    kept = $a\n$v = Box.kept",
    "@spy\ndef inner(): return $e", "try:\n    raise ValueError($e)\nexcept ValueError as error:\n    $v = error.args[0]",
    "match $e:\n    case [a, *b]: $e\n    case {'k': b}: $e\n    case tuple(a) | list(a) if $a: $e\n    case b: $e",
]  # fmt: skip


def choices(table: str) -> list[str]:
    return [choice.strip() for choice in re.split(r"[;\n]", table) if choice.strip()]


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.counting = seed % 2 == 1
        self.expressions = choices(COUNTING if self.counting else MOVING)
        self.statements = STATEMENTS if self.counting else STATEMENTS + MUTATIONS

    def fill(self, template: str, depth: int) -> str:
        return re.sub(r"\$([a-zB])", lambda hole: self.hole(hole[1], depth), template)

    def hole(self, letter: str, depth: int) -> str:
        rng = self.rng
        if letter == "B":
            return self.block(rng.randint(1, 2), depth - 1)
        if letter in "en" and depth > 0:
            return self.fill(rng.choice(self.expressions), depth - rng.randint(1, 2))
        if letter == "k" or letter in "en" and self.counting and rng.random() < 0.5:
            return f"({rng.choice(LITERALS)})"
        return rng.choice({"v": list("aaabbbcp"), "i": ["0", "0", "1", "-1", "Z"], "f": ["f0", "f1", "f2"]}.get(letter, list("aabbcppqqG")))

    def block(self, length: int, depth: int) -> str:
        lines = []
        for _ in range(length):
            template = self.rng.choice(self.statements)
            statement = self.fill("$v = $e" if depth < 1 and "$B" in template else template, depth)
            if self.rng.random() < (0.25 if self.counting else 0.6):
                statement = f"try:\n{textwrap.indent(statement, '    ')}\nexcept Exception:\n    pass"
            lines.append(statement)
        return textwrap.indent("\n".join(lines), "    ")

    def function(self, name: str, length: int) -> str:
        start = "$k, $k, $k" if self.counting else "[p], (q, [p]), {'k': q}" if self.rng.random() < 0.5 else "[], [q], p"
        body = f"    global G\n    a, b, c = {self.fill(start, 0)}\n{self.block(length, 2)}\n    return {self.fill('$e', 2)}"
        return f"def {name}(p, q={self.fill('$k' if self.counting else '[]', 0)}):\n{body}\n"

    def program(self) -> str:
        while True:
            lengths = [self.rng.randint(0, 1), self.rng.randint(0, 3), 5, 7]
            source = "import math\nZ = 0\nG = []\n" + "".join(self.function(f"f{i}", length) for i, length in enumerate(lengths))
            try:
                compile(source, "program", "exec")
            except SyntaxError:
                continue
            return source


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    json.dump([Writer(seed).program() for seed in range(first, first + count)], sys.stdout)
