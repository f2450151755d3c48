import os.path
from math import sqrt as root

kept = None


def same(v):
    return v


def wrap(v):
    return [v]


def last(v, depth):
    return last(v, depth - 1) if depth else v


def swap_kept(v):
    global kept
    old, kept = kept, v
    return old


def fill(box, v):
    box.append(v)


def size(box):
    return len(box)


def probe(p, q, r):
    last(p, r)  # aliases: p
    first, second = wrap(p), wrap(q)
    first[0]  # aliases: p
    second.append(r)
    second  # aliases: |q|; |r|
    made = r()
    (made, [q])  # aliases: |[0]=made|; |[1]=|q||
    swap_kept(p)  # aliases: kept; v
    filled, measured = [p], [p]
    fill(filled, q)
    size(measured)
    filled[0]  # aliases: <unbound-value>; p
    measured[0]  # aliases: p
    inner = [p]
    r([inner])
    inner  # aliases: |<unbound-value>|; |p|
    head, *tail = p, q, r
    tail  # aliases: |q|; |r|
    match (p, [q]):
        case (_, [captured]):
            captured  # aliases: q
    {"k": p}.get("k", q)  # aliases: p; q
    p["k"][0]  # aliases: p['k'][0]


def callees(flag):
    root(2)  # callee: math.sqrt
    join = os.path.join
    join("a")  # callee: os.path.join
    same(len)([])  # callee: builtins.len
    table = [root]
    table[flag](2)  # callee: math.sqrt
    (len, sum)[1]([])  # callee: builtins.sum
    (len, sum)[flag]([])  # callee: -
    changed = [len]
    flag(changed)
    changed[0]([])  # callee: -
    os.path  # resolved: os.path
