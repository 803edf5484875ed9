"""`python -m snakemake`, except that a burst of interrupts counts as one.

Ctrl-C reaches Snakemake from the terminal, and again through each process above it. A second
interrupt would cut its clean-up short.
"""

import math
import runpy
import signal
import time

BURST = 3
"""In seconds. A later Ctrl-C is the user's own."""


def main() -> None:
    last = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last > BURST:
            last = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
