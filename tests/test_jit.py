"""Compiled kernels give the same answers wherever they are run."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import consensus as cs
from consensus.core.jit import Kernel

ROOT = Path(__file__).parents[1]
MODULE = """
import numpy as np
from consensus.core.jit import IMPORT_STEPS, kernel

@kernel(steps=lambda _: IMPORT_STEPS)
def double(values):
    for index in range(len(values)):
        values[index] *= 2

double(values := np.arange(3))
print(values.tolist(), len(double._compiled.signatures))
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")


def compiled_in(folder, before="", **environment):
    (folder / "doubling.py").write_text(before + MODULE)
    environment |= {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": ""}
    return subprocess.check_output(
        [sys.executable, folder / "doubling.py"], text=True, env=os.environ | environment
    )


def test_with_nowhere_to_keep_the_cache(tmp_path):
    # Unlike a read-only folder, a file in the folder's place stops even root.
    (blocked := tmp_path / "__pycache__").touch()
    assert compiled_in(tmp_path, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "[0, 2, 4] 1\n"


@posix_only
def test_with_a_full_disk_under_the_cache(tmp_path):
    assert compiled_in(tmp_path, FULL_DISK) == "[0, 2, 4] 1\n"


def test_the_cache_notices_a_change_in_another_file(tmp_path):
    source = "from scaling import scaled" + MODULE.replace("*= 2", "= scaled(values[index])")
    (tmp_path / "doubling.py").write_text(source)
    for factor in (2, 3):
        (tmp_path / "scaling.py").write_text(f"def scaled(value):\n    return {factor} * value\n")
        command = [sys.executable, "-B", tmp_path / "doubling.py"]
        printed = subprocess.check_output(command, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
        assert printed == f"[0, {factor}, {2 * factor}] 1\n"


def outcomes(seed):
    orders = np.argsort(np.arange(30) + 15 * np.random.default_rng(seed).standard_normal((9, 30)))
    profile = cs.RankedProfile.from_orders(orders)
    return [rule(profile).ranking for rule in (cs.borda, cs.schulze, cs.kemeny)]


@pytest.fixture
def expected(monkeypatch):
    monkeypatch.setattr(Kernel, "_worth_compiling", lambda *_: True)
    return list(map(outcomes, range(8)))


def test_from_threads(expected):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(outcomes, range(8))) == expected


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning", "ignore:.*fork.*:RuntimeWarning")
def test_in_forked_workers(expected):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(outcomes, range(8)).get(timeout=300) == expected
