"""How long a slice lasts."""

LONGEST = 30.0
SHORTEST = 0.1
# Several times what a task costs the scheduler and the driver, who must keep up with all the running tasks.
TURNOVER = 0.01


def slice_seconds(elapsed: float, open_tasks: int, threads: int, longest: float) -> float:
    """Work is shared only when a slice ends, so slices are short while there are too few tasks for the threads.

    Otherwise they grow with the age of the run, which bounds the share of it that is lost in waiting for the last one.
    """
    shortest = max(SHORTEST, TURNOVER * min(open_tasks, threads))
    return min(longest, shortest if open_tasks <= threads > 1 else max(shortest, elapsed / 8))
