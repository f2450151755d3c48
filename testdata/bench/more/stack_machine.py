"""A bytecode machine: a chain of comparisons, a list as a stack, and state in attributes."""

import sys

N = 130000
PUSH, LOAD, STORE, ADD, MUL, MOD, LESS, JUMP, JUMP_UNLESS, DUP, HALT = range(11)


class Machine:
    def __init__(self, code):
        self.code = code
        self.stack = []
        self.memory = [0] * 8
        self.counter = 0

    def push(self, value):
        self.stack.append(value)

    def pop(self):
        return self.stack.pop()

    def run(self):
        while True:
            op, arg = self.code[self.counter]
            self.counter += 1
            if op == PUSH:
                self.push(arg)
            elif op == LOAD:
                self.push(self.memory[arg])
            elif op == STORE:
                self.memory[arg] = self.pop()
            elif op == ADD:
                self.push(self.pop() + self.pop())
            elif op == MUL:
                self.push(self.pop() * self.pop())
            elif op == MOD:
                b = self.pop()
                self.push(self.pop() % b)
            elif op == LESS:
                b = self.pop()
                self.push(self.pop() < b)
            elif op == JUMP:
                self.counter = arg
            elif op == JUMP_UNLESS:
                if not self.pop():
                    self.counter = arg
            elif op == DUP:
                self.push(self.stack[-1])
            elif op == HALT:
                return self.memory[1]
            else:
                raise ValueError(f"bad instruction {op}")


def main(n):
    code = [
        (LOAD, 0), (PUSH, n), (LESS, 0), (JUMP_UNLESS, 19),
        (LOAD, 1), (PUSH, 31), (MUL, 0), (LOAD, 0), (DUP, 0), (MUL, 0), (ADD, 0), (PUSH, 1000003), (MOD, 0), (STORE, 1),
        (LOAD, 0), (PUSH, 1), (ADD, 0), (STORE, 0), (JUMP, 0),
        (HALT, 0),
    ]  # fmt: skip
    return Machine(code).run()


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
