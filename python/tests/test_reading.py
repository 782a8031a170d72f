import gzip
import pickle

import excover
import pytest
from excover import FormatError, InputError, Problem, sudoku
from excover.puzzles import Insanity, Latin, Matching, Packing, Queens


@pytest.fixture
def saved(tmp_path):
    def save(data, name="table.csv"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def test_a_refusal_names_the_keyword_that_settles_it(saved):
    path = saved(b"option;cost;a\nZo\xeb;1.200;x\nBob;900;x\n")
    with pytest.raises(FormatError, match='encoding="windows-1252"') as caught:
        Problem.read(path)
    assert (caught.value.file, caught.value.line) == (str(path), 2)
    with pytest.raises(FormatError, match='decimal="comma"'):
        Problem.read(path, encoding="cp1252")
    assert Problem.read(path, encoding="cp1252", decimal="point").optimize().solution == ["Zoë"]
    assert Problem.parse(path.read_bytes(), "csv", encoding="cp1252", decimal="comma").optimize().cost == 900


@pytest.mark.parametrize(
    "keywords", [{"encoding": "martian"}, {"encoding": "ascii"}, {"decimal": ","}, {"header": "no"}]
)
def test_a_bad_keyword_is_refused(saved, keywords):
    with pytest.raises(InputError):
        Problem.read(saved("option,a\nZoë,x\n".encode()), **keywords)


def test_an_empty_cost_is_refused_only_where_costs_are_needed(tmp_path):
    text = "option,cost,a\nknown,5,x\nforgotten,,x\n"
    problem = pickle.loads(pickle.dumps(Problem.parse(text, "csv")))
    assert (problem.count(), problem.cost(["known"]), problem.optimize(fewest=True).cost) == (2, 5, 1)
    for needs_costs in (
        problem.optimize,
        problem.dumps,
        lambda: problem.best(2),
        lambda: problem.cost(["forgotten"]),
        lambda: problem.optimize(checkpoint=tmp_path / "saved"),
    ):
        with pytest.raises(InputError, match="`forgotten` is empty"):
            needs_costs()
    assert Problem.parse(text, "csv", empty_cost=9).optimize().solution == ["known"]
    assert Problem({"A": [1], "B": [1]}, costs={"A": 5}).optimize().cost == 0


def test_an_edge_without_a_weight_is_not_free():
    edges = [("a", "b", 1), ("c", "d", 1), ("a", "c"), ("b", "d")]
    with pytest.raises(InputError, match="empty"):
        Matching(edges).optimize()
    assert Matching(edges, empty_cost=7).optimize().cost == 2


def test_puzzles_take_the_keywords_too(saved):
    path = saved(b"Mentor,Mentee\nZo\xeb,Bob\n")
    with pytest.raises(FormatError, match="header=True"):
        Matching.read(path, encoding="latin-1")
    matching = pickle.loads(pickle.dumps(Matching.read(path, encoding="latin-1", header=True)))
    assert matching.solve().pairs == [("Zoë", "Bob")]
    assert Latin.read(saved(b"A,B\n2,\n,\n"), header=True).solve().rows == [[2, 1], [1, 2]]
    assert Insanity.read(saved(b"1,2,3,4,5,6\na,a,a,a,a,a\n"), header=True).count() == 1


@pytest.mark.parametrize("read", [Problem.read, Matching.read, Latin.read, Insanity.read, Packing.read])
def test_an_archive_is_called_what_it_is(saved, read):
    with pytest.raises(FormatError, match="gzip"):
        read(saved(gzip.compress(b"a b\n")))


@pytest.mark.parametrize("read", [Latin.read, Insanity.read, Packing.read])
def test_the_size_of_a_file_is_checked_before_it_is_read(tmp_path, read):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(1 << 32)
    with pytest.raises(InputError, match=r"larger than the limit of \d+ MB"):
        read(tmp_path / "sparse")


@pytest.mark.parametrize(
    ("declared", "used"),
    [("Room", "room"), ("room ", "room"), ("rooms", "room"), ("rom", "room"), ("roon 1", "room 1"), ("1", 1)],
)
def test_a_secondary_item_that_is_a_near_miss_is_refused(declared, used):
    with pytest.raises(InputError, match=f"did you mean {used!r}"):
        Problem([["a", used], ["a"]], secondary=[declared])
    assert excover.count([["a", used], ["a"]], primary=["a", used], secondary=[declared]) == 1


@pytest.mark.parametrize(
    ("secondary", "used"),
    [(["d1"], "r1"), (["room 2"], "room 1"), ([(0, 1)], (0, 2)), (["seat A", "seat B"], "seat C"), (["hall"], "room")],
)
def test_other_unused_secondary_items_are_allowed(secondary, used):
    assert excover.count([[used]], secondary=secondary) == 1


def test_samples_repeat_only_with_a_seed():
    problem, queens = Problem([[item] for item in range(100)] * 2), Queens(8)
    for draw in (problem.sample, lambda n, **seed: [each.columns for each in queens.sample(n, **seed)]):
        assert draw(20) != draw(20)
        assert draw(20, seed=0) == draw(20, seed=0)


def test_minus_one_is_a_blank_in_a_sudoku_list():
    rows = [[1, -1, -1, -1], [-1, -1, 2, -1], [-1, 3, -1, -1], [-1, -1, -1, 4]]
    assert sudoku.Grid(rows) == sudoku.Grid(str(rows)) == "1.....2..3.....4"


def test_a_sudoku_table_that_is_not_utf8_needs_its_encoding(tmp_path):
    path = tmp_path / "puzzles.csv"
    path.write_bytes(b"by,puzzle\nZo\xeb,1.....2..3.....4\n")
    with pytest.raises(FormatError, match=r'line 2: .*encoding="windows-1252"'):
        sudoku.read(path)
    assert sudoku.read(path, encoding="windows-1252") == ["1.....2..3.....4"]


def test_an_empty_cost_is_refused_before_a_checkpoint_is_made(tmp_path):
    problem = Problem.parse("option,cost,a\nblank,,x\npriced,5,x\n", format="csv")
    with pytest.raises(InputError, match=r"blank.*empty_cost"):
        problem.optimize(checkpoint=tmp_path / "saved")
    assert not (tmp_path / "saved").exists()
    assert problem.optimize(fewest=True).cost == 1


@pytest.mark.parametrize("empty", [None, float("nan")])
def test_a_missing_cost_in_a_list_is_unknown_as_in_a_file(empty):
    options, costs = {"blank": ["a"], "priced": ["a"]}, [empty, 5]
    edges = [("a", "b", empty), ("a", "b", 5)]
    for make in (lambda **more: Problem(options, costs=costs, **more), lambda **more: Matching(edges, **more)):
        assert make().count() == 2
        with pytest.raises(InputError, match="empty_cost"):
            make().optimize()
        assert [make(empty_cost=given).optimize().cost for given in (0, 9)] == [0, 5]
