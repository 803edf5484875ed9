"""Run Snakemake with a line to a step. Its own account goes to a log."""

import re
import signal
import subprocess
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from testimator.errors import counted
from testimator.pipeline import RESULTS
from testimator.pipeline.housekeeping import FAILED, clear_blanks
from testimator.pipeline.report.tables import tallied
from testimator.pipeline.step import ERROR
from testimator.saving import read_json

LOG, REPORT = RESULTS / "logs/snakemake.log", RESULTS / "report.html"
STARTED, IDLE = "Select jobs to execute", "Nothing to be done"


def say(text: str) -> None:
    print(textwrap.fill(text, 200, subsequent_indent="  "), file=sys.stderr, flush=True)


def logged(lines: Iterable[str]) -> Iterator[str]:
    LOG.parent.mkdir(parents=True, exist_ok=True)
    with LOG.open("w", encoding="utf-8", buffering=1) as log:
        for line in lines:
            log.write(line)
            yield line


def follow(lines: Iterable[str]) -> list[str]:
    """Show each step as it ends, and give the messages of those that failed."""
    job, finished, wildcards, messages = "", "", {}, {}
    failing = None
    for line in lines:
        if found := re.match(r"\s+jobid: (\d+)", line):
            job = found[1]
        elif found := re.match(r"\s+wildcards: (.*)", line):
            wildcards[job] = re.sub(r"(^|, )\w+=", " ", found[1])
        elif found := re.match(r"Finished jobid: (\d+) \(Rule: (.*)\)", line):
            finished = found[2] + wildcards.get(found[1], "")
        elif found := re.match(r"(\d+) of (\d+) steps", line):
            say(f"[{found[1]:>{len(found[2])}}/{found[2]}] {finished}")
        elif found := re.match(r"Error in rule (.*):", line):
            failing = found[1]
        elif failing and (found := re.match(r"\s+log: (results/.*?\.log)", line)):
            messages[found[1]] = f"Error in {failing}: {last_words(Path(found[1]))} ({found[1]})"
            failing = None
        elif line.startswith(FAILED):
            messages[line] = line.strip()
    return list(messages.values())


def last_words(log: Path) -> str:
    text = log.read_text(encoding="utf-8", errors="replace").strip() if log.is_file() else ""
    _, is_explained, message = f"\n{text}".rpartition(f"\n{ERROR}")
    return message if is_explained else text.rpartition("\n")[2] or "it was stopped"


def report_is_current(arguments: Sequence[str]) -> bool:
    """A run for other targets may leave an older report behind."""
    targets = {Path(word) for word in arguments if Path(word).is_relative_to(RESULTS)}
    if targets and REPORT not in targets:
        return False
    times = (path.stat().st_mtime for path in (RESULTS / "provenance").rglob("*.json"))
    return REPORT.is_file() and REPORT.stat().st_mtime >= max(times, default=0)


def conclude(messages: list[str], status: int, arguments: Sequence[str]) -> int:
    has_report = not status and report_is_current(arguments)
    if has_report:
        manifest = read_json(RESULTS / "manifest.json")
        print(file=sys.stderr)
        for paper, counts in manifest["tally"].items():
            outcomes = ", ".join(tallied(number, name) for name, number in counts.items() if number)
            say(f"{paper}, {counted(sum(counts.values()), 'claim')}: {outcomes}")
        lacking = [f"{FAILED}{name}: {text}" for name, text in manifest["failures"].items()]
        messages = lacking or messages
    for message in messages:
        say(message)
    if status:
        say(f"The run did not finish. Snakemake's account is in {LOG}.")
    if has_report:
        print(f"\nOpen {REPORT}", file=sys.stderr)
    return status or int(bool(messages))


def main(arguments: Sequence[str]) -> int:
    command = [sys.executable, "-m", "testimator.pipeline.launch", "--nolock", *arguments]
    opening, messages, is_stopped = [], None, False
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as child:

        def stop(*_: object) -> None:
            nonlocal is_stopped
            is_stopped = True
            child.send_signal(signal.SIGINT)

        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, stop)
        lines: Iterator[str] = iter(child.stderr or [])
        for line in lines:
            opening.append(line)
            if line.startswith(STARTED):
                messages = follow(logged(chain(opening, lines)))
    if is_stopped and child.returncode:
        clear_blanks()
        say("Stopped. The next ./run computes what is left.")
        return 128 + signal.SIGINT
    if messages is not None:
        return conclude(messages, child.returncode, arguments)
    if not child.returncode and any(line.startswith(IDLE) for line in opening):
        say(f"{IDLE}.")
        return conclude([], 0, arguments)
    sys.stderr.writelines(opening)  # No job ran: this is a dry run or its like, or a refusal.
    return child.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
