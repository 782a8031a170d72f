#!/usr/bin/env python3
"""Times excover beside HiGHS, CP-SAT and CaDiCaL on problems of many kinds, and prints a Markdown table.

    bench/wide.py [--seed N] [--limit SECONDS] [--no-peers] [--write FOLDER] [WORD...]

The problems are made by `wide_families.py`, and their items and options are shuffled. Words pick those whose names hold
one of them. Every solver has one thread. The time of excover is the CPU time of the whole process, and that of a peer
is the CPU time of solving alone. A run that is stopped counts as the limit. The peers come from `pip install highspy
ortools python-sat`, and none of them counts.

Every solution is checked, and all answers must agree. `--write` only writes the files, as FOLDER/VERB/NAME.dlx.
"""

import argparse
import json
import random
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import best_of, excover, geometric_mean, print_header, print_row
from wide_families import FAMILIES
from wide_model import Model
from wide_peers import PEERS, run_peer

# Shorter times than this are taken as this, since the clock can't tell them apart.
SHORTEST = 0.001


@dataclass(frozen=True)
class Result:
    """The answer is None if the run was stopped."""

    seconds: float
    answer: str | None

    def __str__(self) -> str:
        return f"over {self.seconds:g} s" if self.answer is None else f"{self.seconds:.3f} s"


def judged(model: Model, verb: str, options: list[int] | None) -> str:
    """The answer that a solution gives, or the lack of one."""
    if options is None:
        return "none"
    cost = model.cost_of(options)
    return "invalid" if cost is None else "found" if verb == "solve" else str(cost)


def ours(model: Model, verb: str, file: Path, limit: float) -> Result:
    run = best_of([excover(), verb, file, "--threads", "1", "--json"], timeout=limit)
    if run.status is None:
        return Result(limit, None)
    if run.status not in (0, 1):
        sys.exit(f"excover failed on {file.stem}: {run.stderr}")
    if verb == "count":
        return Result(max(run.cpu, SHORTEST), str(json.loads(run.stdout)["count"]))
    options = None if run.status == 1 else [number - 1 for number in json.loads(run.stdout)["options"]]
    return Result(max(run.cpu, SHORTEST), judged(model, verb, options))


def theirs(peer: str, model: Model, verb: str, limit: float) -> Result:
    result = run_peer(peer, model.program(), verb, limit)
    if result is None:
        return Result(limit, None)
    seconds, variables = result
    options = None if variables is None else [own for own in variables if own < len(model.options)]
    return Result(max(seconds, SHORTEST), judged(model, verb, options))


def write(name: str, seed: int, folder: Path) -> tuple[Model, Path]:
    rng, file = random.Random(f"{seed}/{name}"), folder / f"{name}.dlx"
    model = FAMILIES[name](rng).shuffled(rng)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(model.dlx())
    return model, file


def compare(names: list[str], seed: int, peers: list[str], limit: float, folder: Path) -> bool:
    """Prints the table. Returns whether all answers were valid and agreed."""
    print_header("Problem", "Answer", "excover", *peers, *(["Best peer / excover"] if peers else []))
    ratios, finished, agreed = [], 0, True
    for name in names:
        verb, (model, file) = name.split("/")[0], write(name, seed, folder)
        own = ours(model, verb, file, limit)
        others = {peer: theirs(peer, model, verb, limit) for peer in peers if verb in PEERS[peer][1]}
        answers = {result.answer for result in (own, *others.values()) if result.answer is not None}
        answers |= {"none"} if "/no-" in name else set()
        agreed &= len(answers) <= 1 and "invalid" not in answers
        finished += own.answer is not None
        cells = [own, *(others.get(peer, "") for peer in peers)]
        if others:
            ratios.append(min(result.seconds for result in others.values()) / own.seconds)
        if peers:
            cells.append(f"{ratios[-1]:.2f}" if others else "")
        print_row(name, " or ".join(sorted(answers)), *cells)
    print(f"\nexcover finished {finished} of {len(names)}.")
    if ratios:
        behind = sum(ratio < 1 for ratio in ratios)
        print(f"The geometric mean of the ratios is {geometric_mean(ratios):.1f}, and {behind} are below 1.")
    return agreed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=10)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--write", type=Path, metavar="FOLDER")
    parser.add_argument("words", nargs="*")
    flags = parser.parse_args()
    names = [name for name in FAMILIES if any(word in name for word in flags.words or [""])]
    if flags.write:
        for name in names:
            write(name, flags.seed, flags.write)
        return
    with tempfile.TemporaryDirectory() as folder:
        if not compare(names, flags.seed, [] if flags.no_peers else list(PEERS), flags.limit, Path(folder)):
            sys.exit("some answers are invalid or disagree")


if __name__ == "__main__":
    main()
