"""Arguments by arithmetic come with the user's own labels."""

import pickle
from itertools import combinations

import excover


def test_an_odd_number_of_people_cannot_be_paired() -> None:
    people = [("person", number) for number in range(21)]
    problem = excover.Problem([list(pair) for pair in combinations(people, 2)])
    argument = problem.refute()
    assert argument is not None
    assert (argument.weights, argument.modulus, argument.tight) == (dict.fromkeys(people, 1), 2, {})
    assert "an even number of these 21 items" in str(argument)


def test_a_problem_with_solutions_has_no_argument_until_options_are_banned() -> None:
    problem = excover.Problem([[1, 2], [2, 3], [1, 3], [3]])
    assert problem.refute() is None
    assert problem.refute(ban=[3]) is not None


def test_a_conflict_has_its_argument_and_still_unpacks_into_three() -> None:
    conflict = excover.explain([["mon", "ann"], ["tue", "ann"]], secondary=["ann"])
    assert conflict is not None
    items, contested, _ = conflict
    assert (items, contested, conflict.minimal) == (["mon", "tue"], ["ann"], True)
    assert pickle.loads(pickle.dumps(conflict)).argument.weights == {"mon": 1, "tue": 1, "ann": -1}
