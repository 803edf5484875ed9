"""Fail, naming the folders under examples/ that cannot be examples."""

from testimator import InputError
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    raise InputError("\n".join(step.settings["complaints"]))


if __name__ == "__main__":
    run(main)
