"""A problem as `wide.py` holds it: written as DLX text for excover, and as rows of 0/1 variables for other solvers."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field

Item = Hashable


@dataclass
class Option:
    """`uses` gives each item its colour, or None."""

    uses: dict[Item, int | None]
    cost: int


@dataclass
class Row:
    """Between `least` and `most` of the variables are 1."""

    variables: list[int]
    least: int
    most: int


@dataclass
class Program:
    """The first variables are the options, and the others colours. In a pair of `needs`, the first needs the second."""

    costs: list[int]
    rows: list[Row]
    needs: list[tuple[int, int]]


@dataclass
class Model:
    """`primary` holds the bounds of each primary item. All other items are secondary."""

    primary: dict[Item, tuple[int, int]] = field(default_factory=dict)
    options: list[Option] = field(default_factory=list)

    def add(
        self,
        *primary: Item,
        secondary: Iterable[Item] = (),
        colors: Mapping[Item, int] | None = None,
        cost: int = 0,
    ) -> None:
        """Adds an option. A primary item that has no bounds yet is to be covered once."""
        for item in primary:
            self.primary.setdefault(item, (1, 1))
        self.options.append(Option({**dict.fromkeys([*primary, *secondary]), **(colors or {})}, cost))

    def shuffled(self, rng: random.Random) -> "Model":
        """The same problem with numbers for names, and with no trace of the order in which it was made."""
        items = list(dict.fromkeys([*self.primary, *(item for option in self.options for item in option.uses)]))
        number = dict(zip(items, rng.sample(range(len(items)), len(items)), strict=True))
        options = [
            Option({number[item]: own.uses[item] for item in sorted(own.uses, key=number.__getitem__)}, own.cost)
            for own in rng.sample(self.options, len(self.options))
        ]
        primary = sorted(self.primary, key=number.__getitem__)
        return Model({number[item]: self.primary[item] for item in primary}, options)

    def columns(self) -> dict[Item, list[tuple[int, int | None]]]:
        """For each item, its options and the colours that they give it."""
        columns: dict[Item, list[tuple[int, int | None]]] = defaultdict(list, {item: [] for item in self.primary})
        for index, option in enumerate(self.options):
            for item, color in option.uses.items():
                columns[item].append((index, color))
        return columns

    def dlx(self) -> str:
        """The text of a model that has been shuffled."""
        head = [f"x{item}" if own == (1, 1) else f"{own[0]}:{own[1]}|x{item}" for item, own in self.primary.items()]
        secondary = [f"x{item}" for item in self.columns() if item not in self.primary]
        lines = [[*head, "|", *secondary] if secondary else head]
        for option in self.options:
            words = [f"x{item}" if color is None else f"x{item}:{color}" for item, color in option.uses.items()]
            lines.append([*words, f"|{option.cost}"] if option.cost else words)
        return "".join(" ".join(line) + "\n" for line in lines)

    def program(self) -> Program:
        program = Program([option.cost for option in self.options], [], [])
        for item, column in self.columns().items():
            variables = [option for option, color in column if color is None]
            colors: dict[int, int] = {}
            for option, color in column:
                if color is not None:
                    program.needs.append((option, colors.setdefault(color, len(program.costs) + len(colors))))
            program.costs += [0] * len(colors)
            program.rows.append(Row([*variables, *colors.values()], *self.primary.get(item, (0, 1))))
        return program

    def cost_of(self, chosen: Iterable[int]) -> int | None:
        """The cost of the options with these indices, or None if they are no solution."""
        taken = set(chosen)
        for item, column in self.columns().items():
            colors = [color for option, color in column if option in taken]
            least, most = self.primary.get(item, (0, 1))
            if not least <= colors.count(None) + len(set(colors) - {None}) <= most:
                return None
        return sum(self.options[option].cost for option in taken)
