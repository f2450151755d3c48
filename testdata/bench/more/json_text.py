"""Write and parse JSON by hand: recursion over mixed values, characters and string building."""

import sys

N = 55
ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n"}


def write(value, out):
    if value is None:
        out.append("null")
    elif isinstance(value, bool):
        out.append("true" if value else "false")
    elif isinstance(value, (int, float)):
        out.append(str(value))
    elif isinstance(value, str):
        out.append('"' + "".join(ESCAPES.get(c, c) for c in value) + '"')
    elif isinstance(value, list):
        out.append("[")
        for index, item in enumerate(value):
            if index:
                out.append(", ")
            write(item, out)
        out.append("]")
    else:
        out.append("{")
        for index, (key, item) in enumerate(value.items()):
            if index:
                out.append(", ")
            write(key, out)
            out.append(": ")
            write(item, out)
        out.append("}")


class Parser:
    def __init__(self, text):
        self.text = text
        self.at = 0

    def peek(self):
        while self.text[self.at] in " \t\n":
            self.at += 1
        return self.text[self.at]

    def expect(self, char):
        if self.peek() != char:
            raise ValueError(f"expected {char} at {self.at}")
        self.at += 1

    def value(self):
        char = self.peek()
        if char == "{":
            return self.mapping()
        if char == "[":
            return self.sequence()
        if char == '"':
            return self.string()
        for word, meaning in (("true", True), ("false", False), ("null", None)):
            if self.text.startswith(word, self.at):
                self.at += len(word)
                return meaning
        start = self.at
        while self.text[self.at].isdigit() or self.text[self.at] == "-":
            self.at += 1
        return int(self.text[start : self.at])

    def string(self):
        self.expect('"')
        chars = []
        while (char := self.text[self.at]) != '"':
            if char == "\\":
                self.at += 1
                char = self.text[self.at]
                if char == "n":
                    char = "\n"
            chars.append(char)
            self.at += 1
        self.at += 1
        return "".join(chars)

    def sequence(self):
        self.expect("[")
        items = []
        while self.peek() != "]":
            if items:
                self.expect(",")
            items.append(self.value())
        self.at += 1
        return items

    def mapping(self):
        self.expect("{")
        items = {}
        while self.peek() != "}":
            if items:
                self.expect(",")
            key = self.string()
            self.expect(":")
            items[key] = self.value()
        self.at += 1
        return items


def main(n):
    checksum = 0
    for turn in range(n):
        document = [
            {"id": turn * 1000 + k, "name": f'tree "{k}"\n', "alive": k % 3 == 0, "parent": None, "rings": [k, -k, k * k]}
            for k in range(400)
        ]
        out = []
        write(document, out)
        text = "".join(out)
        assert Parser(text).value() == document
        checksum += len(text)
    return checksum


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
