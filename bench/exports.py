#!/usr/bin/env python3
"""Checks that other solvers read what `excover convert` writes, and agree with excover.

    bench/exports.py [--random N] [FILE...]

For each file, and for N small random problems with bounds, colours, costs and awkward names, MiniSat must agree on
whether the CNF has a solution, and GLPK and HiGHS on the least cost of the LP. The solutions of MiniSat and HiGHS go
through `excover verify`. It needs `minisat` and `glpsol` on PATH, and `pip install highspy`.
"""

import argparse
import importlib
import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import excover


def run(*command: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def random_problem(rng: random.Random) -> str:
    primary = ["End", "x1+\\é", "1e5", "p" * 300, "<=0"][: rng.randint(1, 5)]
    secondary = ["st", "%"][: rng.randint(0, 2)]
    header = [rng.choice(["", "", "", "0:1|", "2|", "1:3|", "1:|", "0:0|"]) + item for item in primary]
    lines = [[*header, "|", *secondary]]
    for _ in range(rng.randint(0, 14)):
        items = rng.sample(primary, rng.randint(0, min(2, len(primary))))
        items += [item + rng.choice(["", ":a", ":b"]) for item in secondary if rng.random() < 0.4]
        lines.append([*items, f"|{rng.randint(-500, 900) / 100}"])
    return "\n".join(map(" ".join, lines)) + "\n"


def is_solution(file: Path, options: list[int]) -> bool:
    return run(excover(), "verify", file, "-", text=json.dumps({"options": options})).returncode == 0


def disagreement(file: Path, folder: Path) -> str | None:
    """The solver that doesn't agree with excover, if one doesn't."""
    cnf, lp, answer = folder / "problem.cnf", folder / "problem.lp", folder / "answer"
    for path in (cnf, lp):
        run(excover(), "convert", file, "--to", path.suffix[1:], "--output", path).check_returncode()
    cost = json.loads(run(excover(), "optimize", file, "--json").stdout)["cost"]
    options = cnf.read_text().count("\nc option ")

    def is_least(found: float | None) -> bool:
        return found is cost if found is None or cost is None else math.isclose(found, cost, abs_tol=1e-6)

    if run("minisat", cnf, answer).returncode != (20 if cost is None else 10):
        return "MiniSat"
    chosen = [literal for literal in map(int, answer.read_text().split()[1:]) if 0 < literal <= options]
    if cost is not None and not is_solution(file, chosen):
        return "MiniSat"

    run("glpsol", "--lp", lp, "--write", answer).check_returncode()
    *_, status, value = next(line for line in answer.read_text().splitlines() if line.startswith("s mip")).split()
    if not is_least(float(value) if status == "o" else None):
        return "GLPK"

    highspy = importlib.import_module("highspy")
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    if solver.readModel(str(lp)) == highspy.HighsStatus.kError:
        return "HiGHS"
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None if cost is None else "HiGHS"
    values = dict(zip(solver.getLp().col_names_, solver.getSolution().col_value, strict=True))
    chosen = [option for option in range(1, options + 1) if values[f"x{option}"] > 0.5]
    return None if is_least(solver.getObjectiveValue()) and is_solution(file, chosen) else "HiGHS"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--random", type=int, default=300, metavar="N")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        made = [folder / f"random-{seed}.dlx" for seed in range(arguments.random)]
        for seed, file in enumerate(made):
            file.write_text(random_problem(random.Random(seed)), encoding="utf-8")
        for file in arguments.files + made:
            if solver := disagreement(file, folder):
                sys.exit(f"{solver} disagrees on {file.name}")
    print(f"MiniSat, GLPK and HiGHS agree with excover on {len(arguments.files + made)} problems")


if __name__ == "__main__":
    main()
