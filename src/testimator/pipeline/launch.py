"""`python -m snakemake`, except that a burst of interrupts counts as one.

Ctrl-C reaches Snakemake from the terminal, and again through each process above it. A second
interrupt would cut its clean-up short.
"""

import logging
import math
import os
import runpy
import signal
import threading
import time
import traceback
from types import FrameType

BURST = 3
"""In seconds. A later Ctrl-C is the user's own."""


def _is_logging(frame: FrameType | None) -> bool:
    stack = traceback.walk_stack(frame)
    return any(each.f_code.co_filename == logging.__file__ for each, _ in stack)


def main() -> None:
    last = -math.inf

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal last
        if _is_logging(frame):  # Snakemake's log handler would swallow the interrupt: try again.
            threading.Timer(0.01, os.kill, [os.getpid(), number]).start()
        elif time.monotonic() - last > BURST:
            last = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
