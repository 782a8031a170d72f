import excover
import pytest


@pytest.fixture(autouse=True)
def _examples_know_problem(doctest_namespace):
    """The examples of the methods that `Problem` inherits are in a module that does not import it."""
    doctest_namespace["Problem"] = excover.Problem


@pytest.fixture(scope="module")
def client():
    """Two worker processes. With these settings nothing listens beyond loopback or looks for an outside address."""
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client
