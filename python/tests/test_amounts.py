import math
import pickle
from collections import Counter

import excover
import pytest
from excover import InputError, Problem

COINS = {"one": {"sum": 1}, "two": {"sum": 2}, "five": {"sum": 5}}


def change(total, **model):
    return Problem(COINS, bounds={"sum": total}, repeats=math.inf, **model)


def test_solutions_list_an_option_as_often_as_they_take_it():
    assert sorted(change(4).solutions()) == [["one"] * 4, ["one", "one", "two"], ["two", "two"]]
    assert change(100).count() == 541
    assert change(4).count(take=["one"] * 3) == 1
    assert change(4).analyze().frequencies == {"one": 2, "two": 2, "five": 0}


def test_each_copy_has_its_cost():
    problem = change(13, costs=[1, 1, 1.5])
    best = problem.optimize(start=["one"] * 13)
    assert (Counter(best.solution), best.cost) == ({"five": 2, "two": 1, "one": 1}, 5)


def test_amounts_come_from_a_keyword_or_from_a_dict():
    options = [["big", "seats"], ["seats"]]
    by_keyword = Problem(options, bounds={"seats": (5, 6)}, amounts={0: {"seats": 3}}, repeats=[None, 3])
    by_dict = Problem([{"big": None, "seats": 3}, {"seats": 1.0}], bounds={"seats": (5, 6)}, repeats={1: 3})
    assert by_keyword == by_dict
    assert (dict(by_dict.options[0]), dict(by_dict.repeats)) == ({"big": None, "seats": 3}, {1: 3})
    assert sorted(by_dict.solutions()) == [[0, 1, 1], [0, 1, 1, 1]]
    assert excover.count([{"a": 0, "b": 1}], bounds={"a": 0, "b": 1}) == 1


def test_pickles_and_files_keep_amounts_and_repeats():
    problem = change(20)
    assert pickle.loads(pickle.dumps(problem)) == problem
    for format in ("dlx", "json"):
        assert Problem.parse(problem.dumps(format), format).count() == problem.count() == 29


def test_violations_add_amounts_up():
    assert change(4).violations(["two", "two"]) == []
    assert change(4).violations(["two", "one"]) == ["'sum' is covered 3 times by 'two', 'one', but needs at least 4"]
    assert change(4).violations(["two"] * 3) == ["option 'two' is listed more than 2 times"]


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ({}, "give it bounds if that is an amount"),
        ({"bounds": {"sum": 9}, "amounts": [{"sum": 1.5}]}, "is a whole number from 0"),
        ({"bounds": {"sum": (1, None)}, "repeats": math.inf}, "say how often it may be taken"),
        ({"bounds": {"sum": 9}, "repeats": [0]}, "from 1 to 1000000 times"),
        ({"bounds": {"sum": 9}, "repeats": [math.nan]}, "a whole number or math.inf"),
    ],
)
def test_mistakes_are_named(model, words):
    with pytest.raises(InputError, match=words):
        Problem([{"sum": 2}], **model)
