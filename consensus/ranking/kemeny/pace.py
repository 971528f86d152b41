"""Passes over a whole matrix cannot be stopped midway, so none is begun that would outlast the time limit."""

from typing import Any

import numpy as np

from consensus.core.deadline import Deadline

# For each entry, the seconds of the longest such stretch: with int64, and with Python's integers.
_PACE = 1e-7
_PACE_OF_OBJECTS = 1.2e-6
_GRACE = 0.4  # seconds by which the limit may be passed


def has_time_for(entries: int, dtype: np.dtype[Any], deadline: Deadline) -> bool:
    seconds = entries * (_PACE_OF_OBJECTS if dtype.hasobject else _PACE)
    return seconds <= _GRACE or seconds <= _GRACE + deadline.seconds_left
