"""A pattern that cannot start with a character is refused early, and no other is."""

import random
import re
import zlib

ATOMS = r"a B k s 7 _ \. \n \d \D \w \W \s \S . [a-f] [^a-f] [^x] [\w-] [^\s\d] [aeiou!?] [a-cK\u0100\u0400-\u0410z] \u212a \u017f".split()
ATOMS += r"[^aeiou\u0100\u0400] [\U00010400-\U00010410k] ^ $ \b \B (?=a) (?!b) (?<=x) (?<!x) () (?!)".split()


def pattern(draw, depth):
    if depth == 0:
        return draw.choice(ATOMS)
    parts = [pattern(draw, draw.randrange(depth)) for _ in range(draw.randint(1, 3))]
    group = draw.choice(["(%s)", "(?:%s)", "(?:%s)", "(?>%s)", "(?i:%s)", "(?:|%s)"]) % draw.choice(["", "|"]).join(parts)
    return group + draw.choice(["", "", "*", "+", "?", "*?", "+?", "{0}", "{2}", "?+"]) + draw.choice(["", *ATOMS[:6]])


def outcomes(compiled, texts):
    match = compiled.match
    for text in texts:
        for found in match(text), compiled.match(text, 1), compiled.fullmatch(text), match(text, -1), match(text, 99):
            yield found and found.span()


draw = random.Random(1)
texts = [prefix + chr(c) + "a7" for c in [*range(128), 0xE9, 0x212A] for prefix in ("", "x")] + [""]
for _ in range(250):
    source = pattern(draw, draw.randint(0, 3))
    compiled = re.compile(source, draw.choice([0, 0, re.I, re.A, re.I | re.A, re.S | re.M]))
    print(source, zlib.crc32(repr(list(outcomes(compiled, texts))).encode()))

for source, text in (b"a", "b"), ("a", b"b"), ("a", None):
    try:
        re.compile(source).match(text)
    except TypeError as error:
        print(error)
