"""The problems of `wide.py`. Each function models one kind as a user would, with no breaking of symmetry."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, groupby, pairwise, permutations, product
from random import Random

from wide_model import Item, Model

Edge = tuple[int, int]

# Puzzles


def nonogram(rng: Random, side: int, density: float) -> Model:
    """The clues of a random picture. An option is a whole line, which colours its cells."""

    def lines(runs: Sequence[int], length: int) -> Iterator[list[int]]:
        for gaps in combinations(range(length - sum(runs) + 1), len(runs)):
            line = [0] * length
            for index, gap in enumerate(gaps):
                start = gap + sum(runs[:index])
                line[start : start + runs[index]] = [1] * runs[index]
            yield line

    model, picture = Model(), {cell: rng.random() < density for cell in product(range(side), repeat=2)}
    for line, across in product(range(side), (True, False)):
        cells = [(line, place) if across else (place, line) for place in range(side)]
        runs = [len(list(run)) for filled, run in groupby(picture[cell] for cell in cells) if filled]
        for filling in lines(runs, side):
            model.add(("line", line, across), colors=dict(zip(cells, filling, strict=True)))
    return model


def futoshiki(rng: Random, order: int, signs: int) -> Model:
    """A Latin square with signs between neighbours. Each sign is an item, with an option for each pair of digits."""
    rows, columns, digits = (rng.sample(range(order), order) for _ in range(3))
    model, hidden = Model(), {(r, c): digits[(rows[r] + columns[c]) % order] for r, c in product(rows, columns)}
    for (row, column), digit in product(hidden, range(order)):
        model.add(("cell", row, column), ("row", row, digit), ("column", column, digit), colors={(row, column): digit})
    pairs = [(a, b) for a in hidden for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in hidden]
    for pair, digit_pair in product(rng.sample(pairs, signs), combinations(range(order), 2)):
        model.add(("sign", pair), colors=dict(zip(sorted(pair, key=hidden.__getitem__), digit_pair, strict=True)))
    return model


def word_square(rng: Random, side: int, words: int, letters: int) -> Model:
    """Different words of a random dictionary in all rows and columns. Common letters are far more common."""
    model, weights = Model(), [1 / (rank + 2) for rank in range(letters)]
    dictionary = sorted({tuple(rng.choices(range(letters), weights, k=side)) for _ in range(words)})
    for line, across, word in product(range(side), (True, False), dictionary):
        cells = [(line, place) if across else (place, line) for place in range(side)]
        model.add(("line", line, across), secondary=[("word", word)], colors=dict(zip(cells, word, strict=True)))
    return model


def polycubes(_: Random, box: tuple[int, int, int], cubes: str) -> Model:
    """Copies of one piece, which may be mirrored, fill a box. `cubes` has three digits for each of its cubes."""
    model, piece = Model(), [tuple(map(int, cube)) for cube in cubes.split()]
    cells, placements = set(product(*map(range, box))), set()
    for axes, signs, origin in product(permutations(range(3)), product((1, -1), repeat=3), cells):
        moved = {tuple(origin[k] + signs[k] * cube[axes[k]] for k in range(3)) for cube in piece}
        if moved <= cells:
            placements.add(tuple(sorted(moved)))
    for placement in sorted(placements):
        model.add(*placement)
    return model


# Designs and sequences


def orthogonal_squares(_: Random, order: int) -> Model:
    """Two Latin squares that together show every pair of symbols: any two of the four coordinates are an item."""
    model = Model()
    for entry in product(range(order), repeat=4):
        model.add(*combinations(enumerate(entry), 2))
    return model


def room_square(_: Random, side: int) -> Model:
    """Every pair of `side` + 1 teams plays once, and each team once in each round and once at each ground."""
    model = Model()
    for pair, day, ground in product(combinations(range(side + 1), 2), range(side), range(side)):
        places = [place for team in pair for place in (("day", day, team), ("ground", ground, team))]
        model.add(pair, *places, secondary=[("cell", day, ground)])
    return model


def skolem(_: Random, pairs: int) -> Model:
    model = Model()
    for first, second in combinations(range(2 * pairs), 2):
        if second - first <= pairs:
            model.add(first, second, ("distance", second - first))
    return model


def costas(_: Random, order: int) -> Model:
    """A permutation whose dots all differ by different vectors. Each pair of rows is an item."""
    model = Model()
    for row, column in product(range(order), repeat=2):
        model.add(("row", row), ("column", column), colors={row: column})
    for (upper, lower), (a, b) in product(combinations(range(order), 2), permutations(range(order), 2)):
        model.add(("rows", upper, lower), secondary=[("vector", lower - upper, b - a)], colors={upper: a, lower: b})
    return model


def sum_free(_: Random, numbers: int, parts: int) -> Model:
    """Schur's problem: no part holds two numbers and their sum."""
    model = Model()
    sums = [{a, b, a + b} for a in range(1, numbers) for b in range(a, numbers + 1 - a)]
    for index, part in product(range(len(sums)), range(parts)):
        model.primary["sum", index, part] = (0, len(sums[index]) - 1)
    for number, part in product(range(1, numbers + 1), range(parts)):
        model.add(number, *(("sum", index, part) for index, own in enumerate(sums) if number in own))
    return model


# Graphs


def random_graph(rng: Random, vertices: int, edges: int) -> list[Edge]:
    return rng.sample(list(combinations(range(vertices), 2)), edges)


def regular_graph(rng: Random, vertices: int, degree: int) -> list[Edge]:
    """The union of `degree` perfect matchings that share no edge."""
    edges: set[Edge] = set()
    while len(edges) < vertices * degree // 2:
        order = rng.sample(range(vertices), vertices)
        matching = {(min(pair), max(pair)) for pair in zip(order[::2], order[1::2], strict=True)}
        if edges.isdisjoint(matching):
            edges |= matching
    return sorted(edges)


def edge_coloring(rng: Random, vertices: int, degree: int) -> Model:
    model = Model()
    for edge, color in product(regular_graph(rng, vertices, degree), range(degree)):
        model.add(edge, *(("end", end, color) for end in edge))
    return model


def graceful_tree(rng: Random, vertices: int) -> Model:
    """Numbers for the vertices of a random tree, so that all edges have different differences."""
    model = Model()
    for vertex, label in product(range(vertices), repeat=2):
        model.add(("vertex", vertex), ("label", label), colors={vertex: label})
    for child in range(1, vertices):
        parent = rng.randrange(max(0, child - 4), child)
        for a, b in permutations(range(vertices), 2):
            model.add(("edge", child), ("difference", abs(a - b)), colors={child: a, parent: b})
    return model


def odd_charge(rng: Random, vertices: int) -> Model:
    """Tseitin's problem: edges of which one vertex has an odd number, and all others an even one."""
    model, edges = Model(), regular_graph(rng, vertices, 4)
    for vertex, values in product(range(vertices), product((0, 1), repeat=4)):
        if sum(values) % 2 == (vertex == 0):
            model.add(vertex, colors=dict(zip((edge for edge in edges if vertex in edge), values, strict=True)))
    return model


def independent_set(rng: Random, vertices: int, edges: int, heaviest: int) -> Model:
    """The heaviest, as negative costs."""
    model, graph = Model(), random_graph(rng, vertices, edges)
    for vertex in range(vertices):
        model.primary[vertex] = (0, 1)
        model.add(vertex, secondary=[edge for edge in graph if vertex in edge], cost=-rng.randint(1, heaviest))
    return model


def dominating_set(rng: Random, vertices: int, degree: int) -> Model:
    model, graph = Model(dict.fromkeys(range(vertices), (1, degree + 1))), regular_graph(rng, vertices, degree)
    for vertex in range(vertices):
        model.add(*sorted({end for edge in graph if vertex in edge for end in edge}), cost=1)
    return model


def max_cut(rng: Random, vertices: int, edges: int) -> Model:
    """An edge costs its weight if both ends are on one side."""
    model = Model()
    for edge in random_graph(rng, vertices, edges):
        weight = rng.randint(1, 9)
        for a, b in product((0, 1), repeat=2):
            model.add(edge, colors={edge[0]: a, edge[1]: b}, cost=weight * (a == b))
    return model


# Planning


def placements(rng: Random, people: int, posts: int, choices: int, crowd: int = 0) -> Model:
    """Everyone gets a post of their choice. The first `crowd` people choose among too few, against Hall's condition."""
    model = Model()
    for person in range(people):
        for post in rng.sample(range(crowd - 1 if person < crowd else posts), choices):
            model.add(person, secondary=[("post", post)])
    return model


def job_shop(rng: Random, jobs: int, machines: int, slack: int) -> Model:
    """Each job visits all machines in its own order. The deadline is `slack` after the busiest machine's load."""
    model, hours = Model(), {task: rng.randint(1, 9) for task in product(range(jobs), range(machines))}
    deadline = slack + max(sum(hours[job, machine] for job in range(jobs)) for machine in range(machines))
    for job in range(jobs):
        route = rng.sample(range(machines), machines)
        for step, machine in enumerate(route):
            model.primary["task", job, step] = (1, 1)
            before, after = (sum(hours[job, own] for own in part) for part in (route[:step], route[step:]))
            for start in range(before, deadline - after + 1):
                end = start + hours[job, machine]
                # A task takes the time before its end from the next one, and the time from its start from the last.
                held: list[Item] = [("machine", machine, hour) for hour in range(start, end)]
                held += [("order", job, step, hour) for hour in range(before, end) if step + 1 < machines]
                held += [("order", job, step - 1, hour) for hour in range(start, deadline - after + 1) if step > 0]
                model.add(("task", job, step), secondary=held)
    return model


def tardiness(rng: Random, jobs: int) -> Model:
    """Jobs on one machine, each with a price for every hour that it is late."""
    model, hours = Model(), [rng.randint(1, 10) for _ in range(jobs)]
    for job, length in enumerate(hours):
        due, price = rng.randrange(sum(hours) * 2 // 3), rng.randint(1, 9)
        for start in range(sum(hours) - length + 1):
            model.add(("job", job), *range(start, start + length), cost=price * max(0, start + length - due))
    return model


def delivery_routes(rng: Random, stops: int, routes: int) -> Model:
    """Set partitioning: short round trips from a depot, each through some stops that are near each other."""
    model, places = Model(), [complex(rng.uniform(-99, 99), rng.uniform(-99, 99)) for _ in range(stops)]
    nearest = [[own for _, own in sorted((abs(a - b), own) for own, b in enumerate(places))] for a in places]
    for index in range(routes):
        route = [index % stops]
        for _ in range(rng.randint(2, 6) if index >= stops else 0):
            route.append(rng.choice([stop for stop in nearest[route[-1]] if stop not in route][:5]))
        path = [0, *(places[stop] for stop in route), 0]
        model.add(*route, cost=round(sum(abs(a - b) for a, b in pairwise(path))))
    return model


def seating(rng: Random, guests: int, seats: int) -> Model:
    """Full tables, with the least dislike between those who share one."""
    model, dislike = Model(), {pair: rng.randint(0, 20) for pair in combinations(range(guests), 2)}
    for table in combinations(range(guests), seats):
        model.add(*table, cost=sum(dislike[pair] for pair in combinations(table, 2)))
    return model


def fewest_channels(rng: Random, senders: int, clashes: int, channels: int) -> Model:
    """Senders that clash get different channels, and each channel in use costs 1."""
    model, graph = Model(), random_graph(rng, senders, clashes)
    for channel, is_used in product(range(channels), (0, 1)):
        model.add(("channel", channel), colors={("used", channel): is_used}, cost=is_used)
    for sender, channel in product(range(senders), range(channels)):
        model.add(
            sender, secondary=[(edge, channel) for edge in graph if sender in edge], colors={("used", channel): 1}
        )
    return model


# Each key is a verb and a name. A problem whose name starts with `no-` has no solution.
FAMILIES: dict[str, Callable[[Random], Model]] = {
    "solve/nonogram-18": lambda rng: nonogram(rng, 18, 0.42),
    "solve/futoshiki-13": lambda rng: futoshiki(rng, 13, 170),
    "solve/word-square-5": lambda rng: word_square(rng, 5, 2200, 20),
    "solve/n-pentacubes-5x5x5": lambda rng: polycubes(rng, (5, 5, 5), "000 100 200 210 310"),
    "solve/orthogonal-squares-8": lambda rng: orthogonal_squares(rng, 8),
    "solve/room-square-11": lambda rng: room_square(rng, 11),
    "solve/skolem-120": lambda rng: skolem(rng, 120),
    "solve/costas-15": lambda rng: costas(rng, 15),
    "solve/sum-free-43": lambda rng: sum_free(rng, 43, 4),
    "solve/edge-coloring-300": lambda rng: edge_coloring(rng, 300, 5),
    "solve/graceful-tree-18": lambda rng: graceful_tree(rng, 18),
    "solve/job-shop-12x8": lambda rng: job_shop(rng, 12, 8, 8),
    "solve/no-placements-2000": lambda rng: placements(rng, 2000, 2400, 8, crowd=300),
    "solve/no-odd-charge-40": lambda rng: odd_charge(rng, 40),
    "solve/no-room-square-5": lambda rng: room_square(rng, 5),
    "count/skolem-16": lambda rng: skolem(rng, 16),
    "count/costas-10": lambda rng: costas(rng, 10),
    "count/placements-24-of-28": lambda rng: placements(rng, 24, 28, 14),
    "count/edge-colorings-70": lambda rng: edge_coloring(rng, 70, 3),
    "count/independent-sets-100": lambda rng: independent_set(rng, 100, 200, 1),
    "count/dominating-sets-60": lambda rng: dominating_set(rng, 60, 3),
    "count/l-tricubes-3x3x5": lambda rng: polycubes(rng, (3, 3, 5), "000 100 010"),
    "optimize/independent-set-150": lambda rng: independent_set(rng, 150, 700, 100),
    "optimize/dominating-set-100": lambda rng: dominating_set(rng, 100, 4),
    "optimize/max-cut-50": lambda rng: max_cut(rng, 50, 150),
    "optimize/tardiness-40": lambda rng: tardiness(rng, 40),
    "optimize/delivery-routes-60": lambda rng: delivery_routes(rng, 60, 3000),
    "optimize/seating-28": lambda rng: seating(rng, 28, 4),
    "optimize/fewest-channels-30": lambda rng: fewest_channels(rng, 30, 170, 8),
}
