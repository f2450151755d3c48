"""Compress, encipher and index text: string building, tries and substrings."""

import sys

N = 14
WORDS = "hedge branch weave lime beech frame prune tie spring shoot graft row the a of and".split()


def make_text(count, seed):
    words = []
    for _ in range(count):
        seed = seed * 16807 % 2147483647
        words.append(WORDS[seed % len(WORDS)] + ("s" if seed % 5 == 0 else ""))
    return " ".join(words)


def compress(text):
    codes = {chr(code): code for code in range(128)}
    out = []
    current = ""
    for char in text:
        longer = current + char
        if longer in codes:
            current = longer
        else:
            out.append(codes[current])
            codes[longer] = len(codes)
            current = char
    out.append(codes[current])
    return out


def shift(text, by):
    result = ""
    for char in text:
        if "a" <= char <= "z":
            result += chr((ord(char) - ord("a") + by) % 26 + ord("a"))
        else:
            result += char
    return result


def build_trie(words):
    root = {}
    for word in words:
        node = root
        for char in word:
            node = node.setdefault(char, {})
        node["$"] = node.get("$", 0) + 1
    return root


def count_nodes(node):
    return 1 + sum(count_nodes(child) for key, child in node.items() if key != "$")


def occurrences(text, pattern):
    fallback = [0] * len(pattern)
    k = 0
    for i in range(1, len(pattern)):
        while k and pattern[i] != pattern[k]:
            k = fallback[k - 1]
        if pattern[i] == pattern[k]:
            k += 1
        fallback[i] = k
    found = k = 0
    for char in text:
        while k and char != pattern[k]:
            k = fallback[k - 1]
        if char == pattern[k]:
            k += 1
        if k == len(pattern):
            found += 1
            k = fallback[k - 1]
    return found


def grams(text, size):
    counts = {}
    for at in range(len(text) - size + 1):
        gram = text[at : at + size]
        counts[gram] = counts.get(gram, 0) + 1
    return len(counts)


def main(n):
    checksum = 0
    for turn in range(n):
        text = make_text(12000, turn + 1)
        hidden = shift(text, turn)
        checksum += len(compress(text)) + count_nodes(build_trie(hidden.split())) + occurrences(text, "the hedge") + grams(text, 4)
    return checksum


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
