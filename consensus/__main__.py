"""Where the command starts. It imports next to nothing until Ctrl-C is taken care of."""

import gc
import os
import signal
import sys
from typing import NoReturn

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # more than the imports of a small count make


def main() -> None:
    """Run the command. Ctrl-C at any moment gives "Interrupted." and exit code 130.

    A command handles Ctrl-C itself while it works. Before and after that, there is nothing to save or to
    tidy, so the process ends at once: a KeyboardInterrupt could be swallowed by an import, or by click.
    """
    previous = signal.getsignal(signal.SIGINT)
    takes_over = previous is signal.default_int_handler and _handle_ctrl_c()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from consensus.cli import main as command  # asking the package for `cli` would load every rule

        command()
    except Exception as error:
        if not _came_from_ctrl_c(error):
            raise
        print("Interrupted.", file=sys.stderr)
        sys.exit(_INTERRUPTED)
    finally:
        gc.freeze()  # or Python would search all that was imported for garbage, as it ends
        if takes_over:
            signal.signal(signal.SIGINT, previous)


def _handle_ctrl_c() -> bool:
    """Make Ctrl-C end the process, and say whether that could be done. Only the main thread may."""
    try:
        signal.signal(signal.SIGINT, _end_at_once)
    except ValueError:
        return False
    return True


def _end_at_once(*_: object) -> NoReturn:
    try:
        os.write(2, b"Interrupted.\n")
    finally:
        os._exit(_INTERRUPTED)


def _came_from_ctrl_c(error: BaseException | None) -> bool:
    """A library that is interrupted as it loads may raise an error of its own instead."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


if __name__ == "__main__":
    main()
