"""Domino tilings of a square: far too many to list, but not to count or to sample."""

import excover

SIDE = 12

dominoes = [[(row, column), (row, column + 1)] for row in range(SIDE) for column in range(SIDE - 1)]
dominoes += [[(row, column), (row + 1, column)] for row in range(SIDE - 1) for column in range(SIDE)]
problem = excover.Problem(dominoes)
print(f"There are {problem.count():,} tilings. Each is as likely to be drawn here as any other:")

[tiling] = problem.sample(seed=1)
symbols = {}
for first, second in (dominoes[index] for index in tiling):
    symbols[first], symbols[second] = "<>" if first[0] == second[0] else "^v"
for row in range(SIDE):
    print(*(symbols[row, column] for column in range(SIDE)))
