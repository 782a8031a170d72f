import copy
import pickle
from decimal import Decimal
from fractions import Fraction

import excover
import pytest
from excover import Problem
from problems import TOY, brute_force, queens, random_model


@pytest.mark.parametrize("seed", range(150))
def test_every_question_agrees_with_brute_force(seed):
    options, model = random_model(seed)
    expected, problem = brute_force(options, model), Problem(options, **model)
    costs = sorted(sum(model["costs"][label] for label in solution) for solution in expected)

    assert problem.count() == len(expected)
    assert sorted(problem.solutions()) == expected
    assert problem.solve() in (expected or [None])
    assert problem.count(take="o0") == sum("o0" in solution for solution in expected)
    assert problem.count(ban=["o0"]) == sum("o0" not in solution for solution in expected)
    assert problem.analyze().frequencies == {label: sum(label in each for each in expected) for label in options}
    assert sorted(problem.zdd()) == expected
    assert [found.cost for found in problem.best(3)] == costs[:3]
    assert (problem.explain() is None) == bool(expected)
    assert problem.verify(options) == (list(options) in expected)
    assert all(sample in expected for sample in problem.sample(3))
    if expected:
        assert problem.cost(problem.optimize().solution) == costs[0]
        assert problem.optimize(maximize=True).cost == costs[-1]
        assert problem.optimize(fewest=True).cost == min(map(len, expected))
    else:
        assert problem.optimize() is None


@pytest.mark.parametrize("seed", range(30))
def test_a_problem_survives_pickling_and_being_taken_apart(seed):
    options, model = random_model(seed)
    problem = Problem(options, **model)
    costs = {label: problem.cost(label) for label in problem.options}
    rebuilt = Problem(
        problem.options, primary=problem.primary, secondary=problem.secondary, bounds=problem.bounds, costs=costs
    )
    assert problem.options == options
    for twin in pickle.loads(pickle.dumps(problem)), copy.deepcopy(problem), rebuilt:
        assert twin == problem
        assert twin.best(5) == problem.best(5)


def test_a_pickle_from_a_later_release_is_refused():
    with pytest.raises(excover.InputError, match="later excover"):
        pickle.loads(pickle.dumps(Problem(TOY)).replace(b'"version":1', b'"version":9'))


def test_no_items_have_the_empty_solution():
    assert (excover.solve([]), excover.count({}), list(excover.solutions([]))) == ([], 1, [[]])


def test_the_empty_solution_can_be_the_optimum():
    assert excover.optimize([["a"]], bounds={"a": (0, 1)}, costs=[2]) == ([], 0, 0, True)


@pytest.mark.parametrize("saved", [False, True])
def test_an_optimisation_starts_from_a_solution(saved, tmp_path):
    problem = Problem({"A": [1], "B": [2], "C": [1, 2]}, costs={"A": 1, "B": 2, "C": 4})

    def kept(name):
        return {"checkpoint": tmp_path / name} if saved else {}

    assert excover.optimize(problem, start=["C"], **kept("one")).solution == ["A", "B"]
    assert [found.cost for found in excover.best(problem, 3, start=iter("C"), **kept("all"))] == [3, 4]
    assert problem.optimize(start=["C"], ban=iter("A"), **kept("banned")).solution == ["C"]
    with pytest.raises(excover.LimitReached) as stopped:
        problem.optimize(start=["C"], time_limit=0, **kept("stopped"))
    assert stopped.value.partial.solution == ["C"]
    for keywords, why in [
        ({"start": ["A"]}, "the start is no solution: 2 is not covered"),
        ({"start": ["D"]}, "the start is no solution: there is no option 'D'"),
        ({"start": ["C"], "take": "A"}, "the start lacks 'A', which must be taken"),
        ({"start": ["C"], "ban": "C"}, "the start has 'C', which is banned"),
    ]:
        with pytest.raises(excover.InputError, match=why):
            problem.optimize(**keywords, **kept("refused"))


def test_a_long_listing_holds_each_solution_once_on_any_number_of_threads():
    options, model = queens(11)
    one, two = (list(excover.solutions(options, threads=threads, **model)) for threads in (1, 2))
    assert len(set(map(tuple, one))) == len(one) == 2680
    assert sorted(one) == sorted(two)


def test_samples_follow_the_seed():
    options, model = queens(8)
    first, again, other = (excover.sample(options, 5, seed=seed, **model) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("costs", "total"),
    [
        ([10**30, 1], 10**30 + 1),
        ([0.1, 0.2], 0.3),
        ([1e-7, 1], 1.0000001),
        ([Decimal("0.10"), 2], Decimal("2.1")),
        ([Fraction(1, 4), "-0.5"], Decimal("-0.25")),
        ({1: True}, 1),
    ],
)
def test_costs_add_up_exactly_and_keep_their_kind(costs, total):
    cost = excover.optimize([["a"], ["b"]], costs=costs).cost
    assert (cost, type(cost)) == (total, type(total))


def test_a_conflict_is_in_the_users_own_items():
    conflict = excover.explain([[(0, 1), 5], [(0, 2), 5]], secondary=[5])
    assert (conflict.items, conflict.contested) == ([(0, 1), (0, 2)], [5])


def test_a_tuple_that_is_a_label_is_one_option():
    assert excover.solve({(0, 1): ["a"], 0: ["a"], 1: ["b"]}, take=(0, 1)) == [(0, 1), 1]


def test_violations_name_options_by_label():
    problem = Problem({"A": {1: None, "x": "red"}, "B": {2: None, "x": "blue"}}, secondary=["x"], bounds={1: 2})
    assert problem.violations(["A", "B", "B", "Z"]) == [
        "there is no option 'Z'",
        "option 'B' is listed twice",
        "1 is covered by 'A', but needs at least 2",
        "'A', 'B' both use 'x' without agreeing on a colour",
    ]


@pytest.mark.parametrize("engine", ["links", "bits", "sat"])
def test_stats_show_that_the_engine_is_obeyed(engine):
    stats = []
    assert excover.count(TOY, engine=engine, stats=stats.append) == 1
    assert engine in stats[0].method.lower()
