import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from distributed import LocalCluster

from verify.run import cluster


def test_a_cluster_that_loses_a_worker_finds_what_one_job_does(cli, module, begun, until, untimed):
    path = module("a, b, c = lemma('a', before=held), lemma('b', 0), lemma('c')")
    Path("hold").touch()

    def kill_the_worker_of_a():
        try:
            psutil.Process(until(lambda: dict(begun()).get("a"))).parent().kill()
            until(lambda: [name for name, _ in begun()].count("a") == 2)
        finally:
            Path("hold").unlink()

    ports = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **ports) as dask,
        ThreadPoolExecutor() as pool,
    ):
        killing = pool.submit(kill_the_worker_of_a)
        far = cli(path, "--cluster", dask.scheduler_address, "--json", "--effort=quick")
        assert far.status == 1, far.err
        killing.result()
    assert [f["verdict"] for f in far.claims.values()] == ["proved", "refuted", "proved"]
    assert untimed(far.json) == untimed(cli(path, "--jobs=1", "--json", "--effort=quick").json)


def test_a_killed_client_leaves_no_process_and_a_run_with_no_worker_ends(
    cli, module, begun, until, monkeypatch
):
    path = module("a, b = lemma('a'), lemma('b', before=held)")
    Path("hold").touch()
    ports = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **ports) as dask,
        ThreadPoolExecutor() as pool,
    ):
        words = [path, "--cluster", dask.scheduler_address, "--effort=quick"]
        with subprocess.Popen([sys.executable, "-m", "verify", *words]) as client:
            try:
                until(lambda: len(begun()) == 2)
                until(lambda: any(b"\n" in p.read_bytes() for p in Path("reports").glob(".unf*")))
            finally:
                client.kill()
        until(lambda: not any(psutil.pid_exists(pid) for _, pid in begun()))

        def lose_the_worker():
            until(lambda: [name for name, _ in begun()].count("b") == 2)
            monkeypatch.setattr(cluster, "PATIENCE", 0.5)
            dask.scale(0)

        losing = pool.submit(lose_the_worker)
        ran = cli(*words)
        losing.result()
    assert ran.status == 2 and "lost its last worker" in ran.err


def test_an_address_with_no_scheduler_is_bad_input(cli, module, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert cli(module("a = lemma('a')"), "--cluster", address).refused("no Dask scheduler")
