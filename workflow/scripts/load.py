"""Check an example's settings, and write its data as clean tables."""

from pathlib import Path

from testimator import examples
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    example = examples.load(Path(step.settings["example"]))
    examples.store(example, step.output("example.json"))


if __name__ == "__main__":
    run(main)
