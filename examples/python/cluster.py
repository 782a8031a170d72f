"""Counts the ways to place 12 queens on a Dask cluster of two processes. Given a file, it keeps a checkpoint there."""

import sys

import excover
from distributed import Client, LocalCluster

if __name__ == "__main__":
    problem = excover.puzzles.Queens(12).problem
    # With these settings nothing listens beyond loopback. For a real cluster, give Client its scheduler's address.
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        print(excover.distributed.count(problem, client, checkpoint=sys.argv[1] if sys.argv[1:] else None))
