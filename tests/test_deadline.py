import signal

import pytest

import consensus as cs
from consensus.core.deadline import Deadline, clock
from tests.ranking.test_kemeny import tournament


def test_ctrl_c_gives_the_best_so_far_and_progress_shows_it():
    seen, handler = [], signal.getsignal(signal.SIGINT)

    def press_ctrl_c(progress):
        if progress.best is not None:
            seen.append(progress)
            if len(seen) == 5:
                signal.raise_signal(signal.SIGINT)

    with cs.interruptible(), cs.watch(press_ctrl_c):
        result = cs.kemeny(tournament(80, 0), time_limit=None)
    assert (result.status, len(seen)) == ("bounded", 5)
    assert (result.disagreement, result.bound) == (seen[-1].best, seen[-1].bound)
    assert signal.getsignal(signal.SIGINT) is handler


def test_ctrl_c_outside_a_search_or_twice_interrupts():
    with cs.interruptible():
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        with Deadline(None) as deadline:
            signal.raise_signal(signal.SIGINT)
            assert deadline.passed
            with pytest.raises(KeyboardInterrupt):
                signal.raise_signal(signal.SIGINT)


def test_compiling_is_off_the_clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    monkeypatch.setattr(clock, "_lost", 0.0)
    deadline = Deadline(10)
    clock.pause()
    now[0] = 60
    clock.resume()
    now[0] = 64
    assert deadline.seconds_left == 6


@pytest.mark.parametrize("options", [{"time_limit": -1}, {"time_limit": float("nan")}, {"gap": 5}])
def test_senseless_limits_are_refused(options):
    with pytest.raises(cs.InputError):
        cs.kemeny(tournament(3, 0), **options)
