"""Functions that make a problem and ask it one question. Each takes the keywords of both."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ._answers import Analysis, Argument, Conflict, Estimate, Optimum
from ._contents import Options
from ._files import FilePath
from ._keywords import Model, SavedShortcut, Shortcut
from ._problem import Problem
from ._symmetry import Group, SolutionClass

if TYPE_CHECKING:
    from typing_extensions import Unpack


def split(options: Options, keywords: Any) -> tuple[Problem, Any]:
    """The problem, and the keywords that are left for the question."""
    model = {key: keywords.pop(key) for key in Model.__annotations__ if key in keywords} if keywords else keywords
    if not isinstance(options, Problem):
        return Problem(options, **model), keywords
    for key in model:
        raise TypeError(f"a Problem never changes: give {key} when making it")
    return options, keywords


def solve(options: Options, *, proof: FilePath | None = None, **keywords: Unpack[Shortcut]) -> list[Any] | None:
    """A solution, or None if there is none. See `Problem` for the options and keywords.

    >>> solve({"A": [1, 2], "B": [2, 3], "C": [3]})
    ['A', 'C']
    >>> solve([[1, 2], [2, 3]]) is None
    True
    """
    problem, question = split(options, keywords)
    return problem.solve(proof=proof, **question)


def solutions(
    options: Options, *, distinct: bool = False, proof: FilePath | None = None, **keywords: Unpack[Shortcut]
) -> Iterator[list[Any]]:
    """The solutions, found as they are asked for.

    >>> len(next(solutions([[item] for item in range(100)] * 2)))
    100
    """
    problem, question = split(options, keywords)
    return problem.solutions(distinct=distinct, proof=proof, **question)


def count(
    options: Options, *, distinct: bool = False, proof: FilePath | None = None, **keywords: Unpack[SavedShortcut]
) -> int:
    """The number of solutions, or with `distinct` of their classes.

    >>> count([["a"], ["a"], ["a"]], bounds={"a": (0, 2)})
    7
    """
    problem, question = split(options, keywords)
    return problem.count(distinct=distinct, proof=proof, **question)


def symmetries(options: Options, *, keep_costs: bool = False, **keywords: Unpack[Shortcut]) -> Group:
    """The problem's group of symmetries: see `Problem.symmetries`.

    >>> symmetries([["a", "b"], ["b", "c"]]).generators
    [Symmetry(items={'a': 'c', 'c': 'a'}, colors={}, options={})]
    """
    problem, question = split(options, keywords)
    return problem.symmetries(keep_costs=keep_costs, **question)


def classes(options: Options, **keywords: Unpack[Shortcut]) -> Iterator[SolutionClass]:
    """One solution of each class, with the order of its stabiliser.

    >>> sorted(classes([["a"], ["b"], ["a", "b"]]))
    [SolutionClass(solution=[0, 1], stabilizer=2), SolutionClass(solution=[2], stabilizer=2)]
    """
    problem, question = split(options, keywords)
    return problem.classes(**question)


def sample(options: Options, n: int = 1, **keywords: Unpack[Shortcut]) -> list[list[Any]]:
    """`n` uniformly random solutions: see `Problem.sample`.

    >>> sample({"A": [1], "B": [1]}, 2, take=["B"], seed=7)
    [['B'], ['B']]
    """
    problem, question = split(options, keywords)
    return problem.sample(n, **question)


def analyze(options: Options, **keywords: Unpack[Shortcut]) -> Analysis:
    """In how many solutions each option occurs.

    >>> analyze({"A": [1], "B": [1], "C": [2]})
    Analysis(solutions=2, frequencies={'A': 1, 'B': 1, 'C': 2})
    """
    problem, question = split(options, keywords)
    return problem.analyze(**question)


def estimate(options: Options, probes: int | None = None, **keywords: Unpack[Shortcut]) -> Estimate:
    """The size of a plain search, without running it: see `Problem.estimate`.

    >>> estimate([[1], [1], [1]]).solutions.value
    3.0
    """
    problem, question = split(options, keywords)
    return problem.estimate(probes, **question)


def optimize(
    options: Options,
    *,
    maximize: bool = False,
    fewest: bool = False,
    greedy: bool = False,
    start: Iterable[Any] | None = None,
    proof: FilePath | None = None,
    **keywords: Unpack[SavedShortcut],
) -> Optimum | None:
    """The solution of least cost, or None if there is no solution: see `Problem.optimize`.

    >>> optimize([[1, 2], [2, 3], [1], [3]], at_least_once=True, fewest=True).cost
    2
    """
    problem, question = split(options, keywords)
    return problem.optimize(maximize=maximize, fewest=fewest, greedy=greedy, start=start, proof=proof, **question)


def best(
    options: Options,
    k: int,
    *,
    maximize: bool = False,
    fewest: bool = False,
    start: Iterable[Any] | None = None,
    **keywords: Unpack[SavedShortcut],
) -> list[Optimum]:
    """The `k` best solutions, the best first.

    >>> [found.solution for found in best([[1], [1], [1]], 2, costs=[5, 3, 4], maximize=True)]
    [[0], [2]]
    """
    problem, question = split(options, keywords)
    return problem.best(k, maximize=maximize, fewest=fewest, start=start, **question)


def explain(options: Options, **keywords: Unpack[Shortcut]) -> Conflict | None:
    """A minimal set of items that can't all be covered, or None if there is a solution.

    >>> explain([[1]], primary=[1, 2]).items
    [2]
    """
    problem, question = split(options, keywords)
    return problem.explain(**question)


def refute(options: Options, **keywords: Unpack[Shortcut]) -> Argument | None:
    """An argument by arithmetic that there is no solution. It does not search, so None proves nothing.

    >>> refute([[1, 2], [2, 3], [1, 3]]).weights
    {1: 1, 2: 1, 3: 1}
    """
    problem, question = split(options, keywords)
    return problem.refute(**question)


def verify(options: Options, solution: Iterable[Any], **model: Unpack[Model]) -> bool:
    """Whether `solution` is one. `Problem.violations` says why not.

    >>> verify({"A": [1], "B": [1, 2]}, ["A"])
    False
    """
    problem, rest = split(options, model)
    return problem.verify(solution, **rest)
