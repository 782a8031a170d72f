"""Symmetries in the user's own terms, and their translation to and from the native module's indices."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _core, _reading
from ._errors import InputError

if TYPE_CHECKING:
    from ._problem import Problem


class Symmetry(NamedTuple):
    """One symmetry. Each dict leaves out what stays as it is.

    items: The image of each item.
    colors: For a pair of an item and a colour, the colour that the item's image gets.
    options: The images of twin options, which have the same items as another. Other options follow their items.
    """

    items: Mapping[Any, Any]
    colors: Mapping[tuple[Any, Any], Any] = {}
    options: Mapping[Any, Any] = {}


class Group(NamedTuple):
    """A problem's symmetries. The order counts the different permutations of the options."""

    order: int
    item_orbits: list[list[Any]]
    option_orbits: list[list[Any]]
    generators: list[Symmetry]

    def __repr__(self) -> str:
        order = self.order if self.order < 10**30 else f"{Decimal(self.order):.3e}"
        return f"<excover.Group of order {order}, with {len(self.generators)} generators>"


class SolutionClass(NamedTuple):
    """One solution of a class, and how many symmetries leave it unchanged. It has `order // stabilizer` copies."""

    solution: list[Any]
    stabilizer: int


# A dict or a function from items to their images, or a list of cycles of items.
Generator = Symmetry | Mapping[Any, Any] | Callable[[Any], Any] | Iterable[Iterable[Any]]
# Generators, or the text or the path of a group file.
GivenGroup = Group | Iterable[Generator] | str | os.PathLike[str]


def steps(cycle: list[Any]) -> Iterator[tuple[Any, Any]]:
    """Each member of a cycle, with the next."""
    return zip(cycle, cycle[1:] + cycle[:1], strict=True)


class Translator:
    """Translates the symmetries of one problem."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @cached_property
    def _places(self) -> dict[str, Mapping[Hashable, int]]:
        items, colors = self._problem._items, self._problem._colors
        return {
            "item": {item: place for place, item in enumerate(items)},
            "colour": {color: place for place, color in enumerate(colors)},
            "option": self._problem._places,
        }

    def group(self, plain: _core._Group) -> Group:
        order, item_orbits, option_orbits, generators = plain
        items = [[self._problem._items[item] for item in orbit] for orbit in item_orbits]
        return Group(order, items, list(map(self._problem._answer, option_orbits)), list(map(self._named, generators)))

    def _named(self, cycles: list[list[_core._Point]]) -> Symmetry:
        names, palette, labels = self._problem._items, self._problem._colors, self._problem._labels
        items, colors, options = {}, {}, {}
        for cycle in cycles:
            for (is_option, own, color), (_, image, new_color) in steps(cycle):
                if is_option:
                    options[labels[own]] = labels[image]
                elif color is None:
                    items[names[own]] = names[image]
                elif color != new_color:
                    colors[names[own], palette[color]] = palette[new_color]
        return Symmetry(items, colors, options)

    def plain(self, given: GivenGroup) -> _core._Generators:
        """The generators as cycles of indices."""
        native = self._problem._labeled.native
        if isinstance(given, str):
            if "(" not in given:
                raise InputError(f"{given!r} has no cycles: to read a file, give group=Path(...)")
            return native.read_group(given.encode())
        if isinstance(given, os.PathLike):
            return _reading.read(given, native.read_group, None)
        if isinstance(given, Symmetry | Mapping) or not isinstance(given, Iterable):
            raise TypeError("group is a list of generators: put a single one in a list")
        generators = []
        for number, generator in enumerate(given.generators if isinstance(given, Group) else given, 1):
            try:
                generators.append(self._cycles(self._as_symmetry(generator)))
            except InputError as error:
                raise InputError(f"generator {number} is no symmetry: {error}") from None
        return generators

    def _as_symmetry(self, generator: Generator) -> Symmetry:
        if isinstance(generator, Symmetry):
            return generator
        if isinstance(generator, Mapping):
            return Symmetry(generator)
        if callable(generator):
            return Symmetry({item: generator(item) for item in self._problem._items})
        cycles = list(generator) if isinstance(generator, Iterable) else [generator]
        if any(isinstance(cycle, str) or not isinstance(cycle, Iterable) for cycle in cycles):
            raise TypeError(f"a generator is a dict, a function or a list of cycles, not {generator!r}")
        images: dict[Any, Any] = {}
        for item, image in (step for cycle in cycles for step in steps(list(cycle))):
            self._place("item", item)
            if item in images:
                raise InputError(f"{item!r} is in it twice")
            images[item] = image
        return Symmetry(images)

    def _place(self, kind: str, name: Any) -> int:
        try:
            return self._places[kind][name]
        except (KeyError, TypeError):
            raise InputError(f"there is no {kind} {name!r}") from None

    def _cycles(self, symmetry: Symmetry) -> list[list[_core._Point]]:
        def item_of(item: Any) -> int:
            return self._place("item", item)

        items = {item_of(item): item_of(image) for item, image in symmetry.items.items()}
        colors = {
            (item_of(item), self._place("colour", color)): self._place("colour", new_color)
            for (item, color), new_color in symmetry.colors.items()
        }
        options = {self._place("option", own): self._place("option", image) for own, image in symmetry.options.items()}

        def image_of(point: _core._Point) -> _core._Point:
            is_option, own, color = point
            if is_option:
                return True, options.get(own, own), None
            return False, items.get(own, own), None if color is None else colors.get((own, color), color)

        starts: list[_core._Point] = [(False, item, None) for item in items]
        starts += [(False, item, color) for item, color in colors] + [(True, option, None) for option in options]
        cycles, written = [], set()
        for start in starts:
            cycle, point = [], start
            while point not in written:
                written.add(point)
                cycle.append(point)
                point = image_of(point)
            if point != start:
                names = self._problem._labels if point[0] else self._problem._items
                what = "" if point[2] is None else "the same colour of "
                raise InputError(f"it is no permutation, since it takes two things to {what}{names[point[1]]!r}")
            if len(cycle) > 1:
                cycles.append(cycle)
        return cycles
