"""Backtracking with constraint sets, and Life on a set of cells: sets and comprehensions."""

import sys

N = 6
PUZZLE = "000260701680070090190004500820100040004602900050003028009300074040050036703018000"
HARD = "100007090030020008009600500005300900010080002600004000300000010040000007007000300"


def candidates(board, row, column):
    used = set(board[row])
    used.update(board[r][column] for r in range(9))
    top, left = row - row % 3, column - column % 3
    for r in range(top, top + 3):
        for c in range(left, left + 3):
            used.add(board[r][c])
    return [digit for digit in range(1, 10) if digit not in used]


def solve(board):
    best = None
    for row in range(9):
        for column in range(9):
            if board[row][column] == 0:
                options = candidates(board, row, column)
                if best is None or len(options) < len(best[2]):
                    best = (row, column, options)
    if best is None:
        return True
    row, column, options = best
    for digit in options:
        board[row][column] = digit
        if solve(board):
            return True
    board[row][column] = 0
    return False


def step(alive):
    counts = {}
    for x, y in alive:
        for dx in (-1, 0, 1):
            for dy in (-1, 0, 1):
                if dx or dy:
                    cell = (x + dx, y + dy)
                    counts[cell] = counts.get(cell, 0) + 1
    return {cell for cell, count in counts.items() if count == 3 or count == 2 and cell in alive}


def main(n):
    checksum = 0
    for turn in range(n):
        for text in (PUZZLE, HARD):
            board = [[int(text[row * 9 + column]) for column in range(9)] for row in range(9)]
            solve(board)
            checksum += board[turn % 9][4]
        alive = {(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)}
        for _ in range(250):
            alive = step(alive)
        checksum += len(alive)
    return checksum


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
