import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import consensus as cs
from consensus import study
from consensus.core.options import as_flags, option
from consensus.core.workers import finished, result_of
from tests.cli import run
from tests.study import settled


def square_unless_seven(number):
    if number == 7:
        os._exit(1)
    return number * number


def test_a_dying_process_fails_only_its_own_task():
    with study.workers(2) as executor:
        ends = dict(finished(executor, square_unless_seven, range(20)))
    assert isinstance(ends.pop(7).exception(), BrokenExecutor)
    assert {task: future.result() for task, future in ends.items()} == {n: n * n for n in range(20) if n != 7}


def test_tasks_are_taken_up_only_as_others_end():
    tasks = iter(range(10**6))
    with ThreadPoolExecutor(2) as executor:
        next(finished(executor, abs, tasks))
    assert next(tasks) <= 3 * os.cpu_count()


@pytest.mark.parametrize("count", [1, 2])
def test_tasks_spell_options_as_their_caller_does(count):
    with study.workers(count) as executor:
        for for_command, spelling in [(True, "-k"), (False, "seats=")]:
            with as_flags(for_command):
                ((_, future),) = finished(executor, option, ["seats"])
            assert future.result() == spelling


def test_processes_give_the_same_rows(wards):
    with study.workers(2) as executor:
        shared = study.compare_files("wards", "stv,kemeny", executor=executor)
    assert settled(shared.rows) == settled(study.compare_files("wards", "stv,kemeny").rows)


@pytest.mark.parametrize("options", ["--workers 0", "--workers 2 --scheduler x:1", "--scheduler tcp://:x"])
def test_impossible_workers_are_one_error(wards, options):
    result = run(f"compare wards {options}")
    assert (result.exit_code, result.output.count("\n")) == (2, 1)


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler's address and process, and two workers, which start in a folder without the elections."""
    distributed = pytest.importorskip("distributed")
    home = tmp_path_factory.mktemp("cluster")
    # The scheduler gives up on a task once it has killed one worker.
    environment = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
    with contextlib.ExitStack() as stack:

        def start(words):
            local = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --scheduler-file at.json"
            command = [sys.executable, "-m", "dask", *words.split(), *local.split()]
            process = subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        processes = [
            start("scheduler --port 0"),
            *(start("worker --nthreads 1 --no-nanny") for _ in range(2)),
        ]
        while not (home / "at.json").exists() or not (home / "at.json").read_text().endswith("}"):
            assert processes[0].poll() is None
            time.sleep(0.05)
        address = json.loads((home / "at.json").read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[0], processes[1:]


def test_a_dask_cluster_gives_the_same_rows_even_if_a_worker_stops(wards, cluster):
    address, _, workers = cluster
    for number in range(6, 60):
        os.link(wards / f"{number % 6}.blt", wards / f"{number}.blt")
    (wards / "bad.blt").write_text("3 1\n1 9 0\n")
    with as_flags():
        expected = settled(study.compare_files("wards", "stv,ear").rows)

    assert run(f"compare wards --rule stv,ear --scheduler {address} --out all.jsonl").exit_code == 0
    with open("all.jsonl") as file:
        assert settled(map(json.loads, file)) == expected

    def stop_one_midway(progress):
        if progress.task.startswith("Counted 20 "):
            workers[0].kill()

    with study.workers(scheduler=address) as executor:
        with cs.watch(stop_one_midway), as_flags():
            assert settled(study.compare_files("wards", "stv,ear", executor=executor).rows) == expected
        assert workers[0].wait(10) != 0
        shards = [f"wards/{number}.blt" for number in range(6)]
        assert np.array_equal(study.read_shards(shards, executor=executor).pairwise, cs.read(shards).pairwise)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
def test_killed_workers_and_a_frozen_scheduler_are_one_error_each(cluster, monkeypatch):
    address, scheduler, _ = cluster
    with study.workers(scheduler=address) as executor:
        ((_, future),) = finished(executor, os._exit, [1])
        with pytest.raises(cs.ConsensusError, match="a worker died"):
            result_of(future)

        monkeypatch.setattr("consensus.core.cluster.PATIENCE_SECONDS", 0.5)
        scheduler.send_signal(signal.SIGSTOP)
        with pytest.raises(cs.ConsensusError, match="the scheduler has stopped answering"):
            list(finished(executor, abs, range(3)))
