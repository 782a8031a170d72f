"""The general solvers of `wide.py`, each on one thread.

Each runs in a process of its own, since highspy and ortools can't be loaded together, and so that it can be stopped.
"""

import importlib
import math
import multiprocessing
import signal
import time
from collections.abc import Callable
from multiprocessing.connection import Connection

from wide_model import Program

# Solves a problem that is loaded already. It returns the variables that are 1, or None if there is no solution.
Solve = Callable[[], list[int] | None]


def highs(program: Program, optimizes: bool) -> Solve:
    highspy = importlib.import_module("highspy")
    solver, count = highspy.Highs(), len(program.costs)
    solver.silent()
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("mip_rel_gap", 0.0)
    solver.addCols(count, program.costs if optimizes else [0] * count, [0] * count, [1] * count, 0, [], [], [])
    solver.changeColsIntegrality(count, list(range(count)), [highspy.HighsVarType.kInteger] * count)
    for row in program.rows:
        solver.addRow(row.least, row.most, len(row.variables), row.variables, [1] * len(row.variables))
    for pair in program.needs:
        solver.addRow(-math.inf, 0, 2, pair, [1, -1])

    def solve() -> list[int] | None:
        solver.run()
        if solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            return None
        return [variable for variable, value in enumerate(solver.getSolution().col_value) if value > 0.5]

    return solve


def cp_sat(program: Program, optimizes: bool) -> Solve:
    cp_model = importlib.import_module("ortools.sat.python.cp_model")
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    solver.parameters.num_workers = 1
    variables = [model.new_bool_var("") for _ in program.costs]
    for row in program.rows:
        model.add_linear_constraint(
            cp_model.LinearExpr.sum([variables[own] for own in row.variables]), row.least, row.most
        )
    for option, color in program.needs:
        model.add_implication(variables[option], variables[color])
    if optimizes:
        model.minimize(cp_model.LinearExpr.weighted_sum(variables, program.costs))
        # With one worker, the default leaves most rows out of the relaxation.
        solver.parameters.linearization_level = 2

    def solve() -> list[int] | None:
        if solver.solve(model) == cp_model.INFEASIBLE:
            return None
        return [index for index, value in enumerate(solver.response_proto.solution) if value]

    return solve


def cadical(program: Program, _optimizes: bool) -> Solve:
    card, solver = importlib.import_module("pysat.card"), importlib.import_module("pysat.solvers").Cadical195()
    pool = importlib.import_module("pysat.formula").IDPool(start_from=len(program.costs) + 1)
    for row in program.rows:
        literals = [variable + 1 for variable in row.variables]
        if row.least == 1:
            solver.add_clause(literals)
        elif row.least > 1:
            solver.append_formula(card.CardEnc.atleast(literals, row.least, vpool=pool).clauses)
        if row.most < len(literals):
            encoding = card.EncType.pairwise if row.most == 1 and len(literals) <= 10 else card.EncType.seqcounter
            solver.append_formula(card.CardEnc.atmost(literals, row.most, vpool=pool, encoding=encoding).clauses)
    for option, color in program.needs:
        solver.add_clause([-option - 1, color + 1])
    return lambda: [literal - 1 for literal in solver.get_model() if literal > 0] if solver.solve() else None


# Each peer, with the verbs that it can answer.
PEERS: dict[str, tuple[Callable[[Program, bool], Solve], tuple[str, ...]]] = {
    "HiGHS": (highs, ("solve", "optimize")),
    "CP-SAT": (cp_sat, ("solve", "optimize")),
    "CaDiCaL": (cadical, ("solve",)),
}


def work(peer: str, program: Program, verb: str, limit: float, results: Connection) -> None:
    solve = PEERS[peer][0](program, verb == "optimize")
    # This timer counts CPU time, and its signal ends the process even inside a solver's own code.
    signal.setitimer(signal.ITIMER_PROF, limit)
    start = time.process_time()
    variables = solve()
    seconds = time.process_time() - start
    signal.setitimer(signal.ITIMER_PROF, 0)
    results.send((seconds, variables))


def run_peer(peer: str, program: Program, verb: str, limit: float) -> tuple[float, list[int] | None] | None:
    """The CPU time of solving alone and what `Solve` returns, or None if the peer was stopped at the limit."""
    context = multiprocessing.get_context("spawn")
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=work, args=(peer, program, verb, limit, writer))
    process.start()
    writer.close()
    result: tuple[float, list[int] | None] | None
    try:
        result = reader.recv()
    except EOFError:
        result = None
    process.join()
    if process.exitcode not in (0, -signal.SIGPROF):
        raise SystemExit(f"{peer} failed; the peers come from `pip install highspy ortools python-sat`")
    return result
