"""Colour the code, for the pages of the audit trail."""

from testimator.pipeline.report import listings
from testimator.pipeline.step import Step, run

INPUTS = {"code": "The library's modules and the scripts"}
OUTPUTS = {"html": "A JSON file with the HTML of each"}


def main(step: Step) -> None:
    step.make("html", listings.of, step.files("code"))


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
