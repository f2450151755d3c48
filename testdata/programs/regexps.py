"""Patterns that are used often run in the runtime's own matcher, and give what CPython's would."""

import gc
import os
import random
import re
import zlib

ATOMS = r"a B k s 7 _ \. \n \d \D \w \W \s \S . [a-f] [^a-f] [^x] [\w-] [^\s\d] [aeiou!?] [a-cK\u0100\u0400-\u0410z] \u212a \u017f".split()
ATOMS += r"[^aeiou\u0100\u0400] [\U00010400-\U00010410k] ^ $ \A \Z \b \B (?=a) (?!b) (?<=x) (?<!x) () (?!) a* .*? \w+ [ab]{1,2} \s*+ ab".split()
GROUPS = ["(%s)", "(%s)", "(?:%s)", "(?:%s)", "(?>%s)", "(?i:%s)", "(?:|%s)", "(?=%s)", "(?!%s)"]
REPEATS = ["", "", "", "*", "+", "?", "??", "*?", "+?", "{0}", "{2}", "{1,3}", "{0,2}?", "?+"]


def pattern(draw, depth):
    if depth == 0:
        return draw.choice(ATOMS)
    parts = [pattern(draw, draw.randrange(depth)) for _ in range(draw.randint(1, 3))]
    return draw.choice(GROUPS) % draw.choice(["", "|"]).join(parts) + draw.choice(REPEATS) + draw.choice(["", "", *ATOMS[:6]])


def described(found):
    if found is None:
        return None
    last = found.re.groups
    return found.group(), found.groups(), found.group(0, last), found.start(last), found.end(last), found.lastindex, found.pos, found.endpos, found.regs


def outcomes(compiled, texts):
    match = compiled.match
    for text in texts:
        for method, bounds in (match, ()), (compiled.fullmatch, ()), (compiled.search, ()), (match, (1,)), (compiled.search, (2, 5)), (match, (-1, 99)):
            try:
                yield described(method(text, *bounds))
            except SystemError:
                yield "the engine's own fault"


def random_patterns(seed, count):
    draw = random.Random(seed)
    for _ in range(count):
        source = pattern(draw, draw.randint(0, 3))
        letters = draw.choice(["aab7 ", "aaBbkKsx7_. \n", "abx\xe9\xb5 ", "aks\u212a\u017f\u0100\u0405 ", "ak\U00010400\U00010428"])
        texts = ["".join(draw.choices(letters, k=draw.randrange(8))) for _ in range(30)]
        flags = draw.choice([0, 0, re.I, re.A, re.I | re.A, re.S | re.M])
        if "\\u" not in source.lower() and letters.isascii() and draw.random() < 0.2:
            source, texts = source.encode(), [text.encode() for text in texts]
        print(source, zlib.crc32(ascii(list(outcomes(re.compile(source, flags), texts))).encode()))


def often(source, *args):
    compiled = re.compile(source)
    for _ in range(100):
        try:
            found = compiled.match(*args)
        except TypeError as error:
            found = error
    return found


random_patterns(int(os.environ.get("REGEXP_SEED", 1)), int(os.environ.get("REGEXP_COUNT", 400)))
print(often(b"a", "b"), often("a", b"b"), often("a", None), often("a", "a", "0"), often("a"), often(b"a+", bytearray(b"aa")))

named = often(r"(?P<key>\w+)=(?P<value>\d+)?", "k=")
print(named.group("key", "value"), named["key"], named.lastgroup, named.groupdict(), named.span("value"), named.expand(r"\1!"), gc.is_tracked(named))
for missing in "other", 3, -1:
    try:
        named.group(missing)
    except IndexError as error:
        print(error)

# What the matcher gives up: a back reference, more choices than its stack holds, and more groups than its registers.
print(often(r"(a|b)\1", "bb"), often(r"(?:a|ab)*c", "a" * 9000 + "c").span(), often("(a)" * 100, "a" * 100).lastindex)

# A pattern that is made where a dead one was does not get its program.
for letter in "abcdefgh":
    print(often(letter + "+", "aabbcc"))
    re.purge()
