import pickle
from math import factorial

import excover
import pytest
from excover import InputError, Problem, Symmetry
from problems import brute_force, random_model, triple_systems, turn


def test_triple_systems_are_counted_and_classified():
    problem = Problem(triple_systems(13))
    group = problem.symmetries()
    assert group.order == factorial(13)
    assert [len(orbit) for orbit in (*group.item_orbits, *group.option_orbits)] == [78, 286]
    classes = list(problem.classes())
    assert sorted(found.stabilizer for found in classes) == [6, 39]
    assert all(problem.verify(found.solution) for found in classes)
    assert problem.count() == sum(group.order // found.stabilizer for found in classes) == 1197504000
    assert list(problem.solutions(distinct=True)) == [found.solution for found in classes]
    assert excover.count(triple_systems(15), distinct=True) == 80


def test_a_group_may_be_given_in_any_form(tmp_path):
    problem = Problem([["a", "b"], ["b", "c"], ["c", "d"], ["d", "a"], ["a"], ["b"], ["c"], ["d"]])
    (path := tmp_path / "turns.txt").write_bytes(b"\xef\xbb\xbf# a quarter turn\r\n(a b c d)\r\n")
    images = dict(zip("abcd", "bcda", strict=True))
    for group in ([images], [images.get], [[("a", "b", "c", "d")]], [Symmetry(images)], "(a b c d)", path):
        assert problem.symmetries(group=group).order == 4
        assert (problem.count(group=group), problem.count(group=group, distinct=True)) == (7, 3)
        assert list(problem.solutions(group=group, invariant=True)) == [[4, 5, 6, 7]]
    assert problem.count(group=[], distinct=True) == 7


def test_invariant_solutions_are_sampled_analysed_and_optimised():
    problem = Problem(triple_systems(13), costs={triple: sum(triple) ** 2 for triple in triple_systems(13)})
    cyclic = {"group": [turn(13)], "invariant": True}
    expected = list(problem.solutions(**cyclic))
    assert len(expected) == problem.count(**cyclic) == problem.analyze(**cyclic).solutions == 4
    assert all(sample in expected for sample in problem.sample(5, **cyclic))
    assert problem.optimize(**cyclic).cost == min(map(problem.cost, expected))


@pytest.mark.parametrize("seed", range(60))
def test_found_generators_give_the_same_group_and_the_classes_add_up(seed):
    options, model = random_model(seed)
    problem, expected = Problem(options, **model), brute_force(options, model)
    group = pickle.loads(pickle.dumps(problem.symmetries()))
    assert problem.symmetries(group=group)[:3] == group[:3]
    for given in (None, group, group.generators):
        classes = list(problem.classes(group=given))
        assert all(found.solution in expected for found in classes)
        assert sum(group.order // found.stabilizer for found in classes) == len(expected)
    assert problem.count(symmetry=True) == problem.count(symmetry=False) == len(expected)


def test_generators_name_colours_and_twin_options():
    options = {"red": {"a": None, "x": "red"}, "blue": {"a": None, "x": "blue"}, "one": ["b"], "other": ["b"]}
    problem = Problem(options, secondary=["x"], costs={"one": 1})
    colors = Symmetry({}, {("x", "red"): "blue", ("x", "blue"): "red"})
    twins = Symmetry({}, {}, {"one": "other", "other": "one"})
    assert problem.symmetries().order == problem.symmetries(group=[colors, twins]).order == 4
    assert problem.symmetries(keep_costs=True).generators == [colors]
    assert problem.symmetries(take=["red"]).generators == [twins]


@pytest.mark.parametrize(
    ("group", "words"),
    [
        ([{"a": "z"}], "generator 1 is no symmetry: there is no item 'z'"),
        ([{}, {"a": "c"}], "generator 2 is no symmetry: it is no permutation"),
        ([[("a", "b"), ("b", "c")]], "'b' is in it twice"),
        ([{"a": "b", "b": "a"}], "generator 1 is no symmetry"),
        ("turns.txt", r"give group=Path"),
        ("(a z)", "there is no item `z`"),
    ],
)
def test_a_bad_generator_is_named(group, words):
    with pytest.raises(InputError, match=words):
        Problem([["a", "b"], ["b", "c"]]).count(group=group)


def test_what_does_not_go_together_is_refused():
    problem = Problem([["a", "b"], ["b", "c"]])
    for group in ({"a": "c", "c": "a"}, [("a", "c")], 3):
        with pytest.raises(TypeError, match="generator"):
            problem.count(group=group)
    with pytest.raises(InputError, match="don't go together"):
        problem.count(distinct=True, invariant=True)
    with pytest.raises(InputError, match="not taken or banned alike"):
        problem.count(group="(a c)", take=[0])


def test_a_count_of_classes_goes_on_from_its_checkpoint(tmp_path):
    problem, saving = Problem(triple_systems(15)), {"checkpoint": tmp_path / "classes.json", "threads": 1}
    with pytest.raises(excover.NodeLimit):
        problem.count(distinct=True, node_limit=500, **saving)
    with pytest.raises(excover.CheckpointError):
        problem.count(**saving)
    assert problem.count(distinct=True, **saving) == 80


def test_a_huge_group_has_a_short_repr():
    assert repr(excover.symmetries([[0]] * 2000)).startswith("<excover.Group of order 3.316e+5735, with ")


def test_a_time_limit_ends_a_listing_of_classes():
    with pytest.raises(excover.TimeLimit):
        list(Problem(triple_systems(19)).classes(time_limit=0.2))
