"""Rosters, timetables and cutting orders."""

import datetime
import pickle
from decimal import Decimal
from pathlib import Path

import excover
import pandas as pd
import pytest
from excover.schedules import Cutting, Piece, Roster, Stock, Timetable

EXAMPLES = Path(__file__).parents[2] / "examples/schedules"
CHAIN = {"Ida": ["Art", "Latin"], "Ben": ["Latin", "Maths"]}
WEEK = [["Name", "Mon", "Tue", "Wed"], ["Ann", "off", None, ""], ["Bob", "", "D?", ""]]
RULES = {"shifts": {"D": 8}, "cover": {"exactly": {"D": 1}}, "run": {"of": "work", "max": 2}}

SCHEDULES = {
    "roster": (lambda: Roster(WEEK, RULES), 0),
    "timetable": (lambda: Timetable(CHAIN, slots=3), 16),
    "cutting": (lambda: Cutting({4: 2, 3: 2}, stock={7: 2.25}), Decimal("4.5")),
}


@pytest.mark.parametrize("kind", SCHEDULES)
def test_the_best_solution_is_saved_and_verified_in_every_form(kind, tmp_path):
    make, cost = SCHEDULES[kind]
    schedule = make()
    best = schedule.optimize()
    assert (best.cost, best.bound, best.optimal, best.solution.cost) == (cost, cost, True, cost)
    for name in ["best.csv", "best.xlsx", "best.json"]:
        best.solution.write(tmp_path / name)
        audit = schedule.verify(tmp_path / name)
        assert audit and audit.cost == cost
    best.solution.write(tmp_path / "best.svg")
    assert (tmp_path / "best.svg").read_text() == best.solution.svg()
    assert pickle.loads(pickle.dumps(best)) == best
    with pytest.raises(excover.InputError, match="pdf"):
        best.solution.write(tmp_path / "best.pdf")


@pytest.mark.parametrize("kind", SCHEDULES)
def test_the_verbs_of_puzzles_agree_on_the_solutions(kind):
    schedule = SCHEDULES[kind][0]()
    solutions = set(schedule.solutions())
    assert len(solutions) == schedule.count() == schedule.problem.count() > 0
    assert all(map(schedule.verify, solutions))
    assert {*schedule.sample(5), schedule.decode(schedule.problem.solve())} <= solutions
    assert schedule.explain() is None


def test_files_and_frames_give_the_same_timetable():
    files = Timetable.read(EXAMPLES / "enrolments.csv", rooms=EXAMPLES / "rooms.csv", ties=EXAMPLES / "ties.csv")
    frame = pd.read_csv(EXAMPLES / "enrolments.csv")
    data = Timetable(frame, rooms={"Hall": 12, "Library": 6}, only={"Latin": "1-2"}, not_in={"Chemistry": [1, 7]})
    best = files.optimize().solution
    assert best.rows() == data.optimize().solution.rows()
    assert best.slots["Latin"] <= 2 and set(best.rooms.values()) == {"Hall", "Library"}


def test_slots_may_have_names():
    best = Timetable(CHAIN, slots=["Mon", "Tue"], only={"Latin": "Mon"}).solve()
    assert best.rows()[:2] == [["Exam", "Slot", "When", "Students"], ["Latin", "1", "Mon", "2"]]


def test_a_roster_may_be_a_frame_with_dates_and_an_index_of_names():
    days = [datetime.date(2027, 3, day) for day in (1, 2, 3)]
    for columns in [days, pd.to_datetime(days)]:
        frame = pd.DataFrame([row[1:] for row in WEEK[1:]], index=["Ann", "Bob"], columns=columns)
        assert Roster(frame, RULES).optimize().solution.shifts == {"Ann": ["off", "off", "D"], "Bob": ["D", "D", "off"]}


def test_a_roster_is_read_with_the_rules_beside_it(tmp_path):
    (tmp_path / "week.csv").write_text("Name;Mon;Tue\nAnn;off;\nBob;;off\n")
    (tmp_path / "week.toml").write_text("shifts = { D = 8 }\ncover = { exactly = { D = 1 } }\n")
    assert Roster.read(tmp_path / "week.csv").solve().shifts == {"Ann": ["off", "D"], "Bob": ["D", "off"]}
    (tmp_path / "week.toml").write_text("shifts = { D = 8 }\ncovr = 1\n")
    with pytest.raises(excover.FormatError, match="in the rules, line 2"):
        Roster.read(tmp_path / "week.csv")
    assert Roster.example().solve() is not None


def test_an_order_keeps_its_decimals_and_its_labels(tmp_path):
    (tmp_path / "order.csv").write_text("Part;Length;Qty\nleg;0,1;3\n")
    for order in [
        Cutting.read(tmp_path / "order.csv", 0.3),
        Cutting([(0.1, 3, "leg")], Stock(Decimal("0.3"), limit=1)),
    ]:
        (pattern,) = order.optimize().solution.patterns
        assert (pattern.times, pattern.pieces) == (1, [Piece(Decimal("0.1"), 3, "leg")])


def test_no_solution_is_explained():
    exams = Timetable(CHAIN, seats=1)
    assert exams.optimize() is exams.solve() is None
    assert exams.explain() == "Latin has 2 students, and a slot has only 1 seat."


def test_the_checker_lists_the_faults():
    audit = Timetable(CHAIN).verify({"slots": {"Art": 1, "Latin": 1, "Maths": 2}})
    assert not audit
    assert audit.faults == ["Art and Latin are both in slot 1, and Ida sits both"]


def test_a_limit_leaves_the_best_so_far():
    exams = Timetable.read(EXAMPLES / "enrolments.csv", slots=9)
    with pytest.raises(excover.NodeLimit) as stopped:
        exams.optimize(node_limit=100)
    best = stopped.value.partial
    assert exams.verify(best.solution).cost == best.cost > best.bound
    assert not best.optimal


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Timetable([("Ida", None)]), excover.InputError, "a student and an exam"),
        (lambda: Timetable("enrolments.csv"), TypeError, "`read` takes a file"),
        (lambda: Timetable(CHAIN, slot=3), TypeError, "slot"),
        (lambda: Timetable(CHAIN, slots=-1), excover.InputError, "slots"),
        (lambda: Timetable(CHAIN, only={"Art": []}), excover.InputError, "no slot"),
        (lambda: Timetable.read(EXAMPLES / "rooms.csv"), excover.FormatError, 'rooms.csv: line 1.*student="Name"'),
        (lambda: Cutting({"wide": 1}, 5), excover.InputError, "wide"),
        (lambda: Cutting([100, 200], 400), excover.InputError, "a width and a quantity"),
    ],
)
def test_bad_input_is_named(make, error, words):
    with pytest.raises(error, match=words):
        make()
