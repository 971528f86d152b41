"""Compiled kernels give the same answers wherever they are run."""

import gc
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import consensus as cs
from consensus.core import jit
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


SCALING = """
from typing import NamedTuple
import numpy as np

FACTOR = 2
OFFSET = 0
TABLE = np.zeros(2000, int)

class Pair(NamedTuple):
    left: int
    right: int

def shifted(value):
    return value + 0
"""
USE = """
import scaling
from scaling import FACTOR, TABLE, Pair, shifted
from consensus.core.jit import IMPORT_STEPS, kernel

@kernel(steps=lambda _: IMPORT_STEPS)
def scaled(pair):
    return shifted(FACTOR * pair.left) + scaling.OFFSET + TABLE[1000]

print(scaled(Pair(left=10, right=7)), len(scaled._compiled.stats.cache_hits))
"""


def answer_and_hits(folder, scaling=SCALING):
    (folder / "scaling.py").write_text(scaling)
    (folder / "use.py").write_text(USE)
    environment = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": ""}
    printed = subprocess.check_output([sys.executable, "-B", folder / "use.py"], env=environment)
    return tuple(map(int, printed.split()))


def test_the_cache_notices_each_change_in_another_file(tmp_path):
    assert answer_and_hits(tmp_path) == (20, 0)
    assert answer_and_hits(tmp_path, "# A comment changes no machine code." + SCALING) == (20, 1)
    source = SCALING
    for old, new, answer in [
        ("FACTOR = 2", "FACTOR = 3", 30),
        ("OFFSET = 0", "OFFSET = 1", 31),
        ("value + 0", "value + 1", 32),
        ("int)", "int); TABLE[1000] = 1", 33),
        ("left: int\n    right: int", "right: int\n    left: int", 33),
    ]:
        source = source.replace(old, new)
        assert answer_and_hits(tmp_path, source) == (answer, 0)


def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path):
    answer_and_hits(tmp_path)
    (file,) = (tmp_path / "__pycache__").iterdir()
    whole = file.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], whole[:500] + bytes(500) + whole[1000:]):
        file.write_bytes(damaged)
        assert answer_and_hits(tmp_path) == (20, 0)
    assert answer_and_hits(tmp_path) == (20, 1)


def shifted(value, by):
    return value + by


def test_a_callee_is_compiled_once_for_all_its_callers_and_constants():
    def up_and_down(value):
        return shifted(value, 1) * shifted(value, -1)

    def far_up(value):
        return shifted(value, 10)

    assert [
        jit._njit(jit._with_callees(body, jit._compiled_callee))(5) for body in (up_and_down, far_up)
    ] == [24, 15]
    assert len(jit._compiled_callee(shifted).signatures) == 1
    assert gc.isenabled()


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
