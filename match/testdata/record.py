"""Record libxml2's answers to random XPaths over a dump, for TestRecordedAnswers.

pleach dump sample.py | python3 record.py SEED COUNT > answers.txt
"""

import importlib
import random
import re
import sys
from typing import Any

AXES = ("child child child descendant descendant-or-self self parent ancestor ancestor-or-self following-sibling preceding-sibling following preceding").split()

# A word in capitals stands for one of its forms. The first few of each end the recursion.
GRAMMAR = {
    "AXIS": AXES,
    "TEST": "* * * * p:* p:* node() node() p:Name p:Name p:Call p:Constant args body value item text()".split(),
    "ATTR": "@id @id @value @lineno @col_offset @end_col_offset @arg @*".split(),
    "STEP": ["TEST", "AXIS::TEST", "*", "..", "TEST[PRED]", "AXIS::TEST[PRED]", "AXIS::TEST[PRED][PRED]"],
    "PATH": ["STEP", "STEP/STEP", ".//STEP", "*/STEP", "STEP//STEP", "(PATH | PATH)", "(PATH)[PRED]", "(ROOTED)"],
    "ROOTED": ["//STEP", "//p:Call/*/STEP", "//p:Name/STEP", "//STEP/STEP", "(//STEP)[PRED]", "ROOTED | ROOTED"],
    "SET": ["ATTR", "PATH/ATTR", "PATH", "PATH", "ATTR/.."],
    "PRED": ["1", "2", "last()", "position() OP 2", "last() - 1", "BOOL", "BOOL", "BOOL", "SET", "NUM"],
    "OP": "= = != < <= > >=".split(),
    "ANY": ["SET", "SET", "NUM", "STR", "(BOOL)"],
    "BOOL": ["SET", "@id = 'a'", "ANY OP ANY", "SET OP SET", "not(ANY)", "(BOOL and BOOL)", "(BOOL or BOOL)",
             "starts-with(STR, STR)", "contains(STR, STR)"],
    "NUM": ["2", "0", "3.5", "count(SET)", "count(SET)", "sum(SET)", "number(ANY)", "string-length(STR)", "-NUM",
            "(NUM + NUM)", "(NUM - NUM * NUM)", "(NUM div 4)", "(NUM mod NUM)", "round(NUM)", "floor(NUM)",
            "ceiling(NUM)"],
    "STR": ["'a'", "' 2 '", "''", "string(SET)", "string(SET)", "name(SET)", "local-name(SET)", "string(BOOL)",
            "namespace-uri(SET)", "concat(STR, STR)", "substring(STR, NUM)", "substring(STR, NUM, NUM)",
            "normalize-space(STR)", "translate(STR, 'aN:é', 'xy')", "substring-before(STR, ':')",
            "substring-after(STR, STR)"],
    "QUERY": ["ROOTED", "ROOTED", "(ROOTED)/ATTR", "//p:*[BOOL]", "//p:*[BOOL]", "//p:*[NUM OP NUM]",
              "//p:*[STR = STR]", "count(ROOTED)", "name(ROOTED)", "string((ROOTED)/ATTR)"],
}  # fmt: skip


def expand(form: str, depth: int) -> str:
    def choose(word: re.Match[str]) -> str:
        forms = GRAMMAR[word[0]]
        if depth <= 0 and word[0] not in ("AXIS", "TEST", "ATTR", "OP"):
            forms = forms[:2]
        return expand(random.choice(forms), depth - 1)

    return re.sub(r"\b[A-Z]{2,}\b", choose, form)


def describe(hit: Any, numbers: dict[Any, int]) -> str:
    """Name a node by its number in document order, and anything else by its node."""
    if hasattr(hit, "attrname"):
        return f"{numbers[hit.getparent()]}@{hit.attrname or ''}"
    return str(numbers[hit]) if hit in numbers else f"{numbers[hit.getparent()]}.{hit.tag}"


def main() -> None:
    etree = importlib.import_module("lxml.etree")
    tree = etree.parse(sys.stdin.buffer, etree.XMLParser(remove_blank_text=True))
    numbers = {node: i for i, node in enumerate(tree.xpath("//*[count(ancestor::*) mod 2 = 0]"))}
    random.seed(int(sys.argv[1]))
    wanted = int(sys.argv[2])
    while wanted:
        query = expand("QUERY", 5)
        # lxml leaves the document out of its results.
        if not query.startswith(("count", "name", "string")):
            query = f"({query})[..]"
        answer = tree.xpath(query, namespaces={"p": "pleach:python"})
        if isinstance(answer, list):
            answer = " ".join(describe(hit, numbers) for hit in answer)
        else:
            answer = "=" + tree.xpath(f"string({query})", namespaces={"p": "pleach:python"})
        if len(answer) < 200 and (answer not in ("", "=", "=0") or random.random() < 0.1):
            print(f"{query}\t{answer}")
            wanted -= 1


if __name__ == "__main__":
    main()
