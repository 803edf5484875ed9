"""Derive the threshold of Example 1 symbolically."""

import pandas as pd

from testimator.papers.goutis_robert import derivation
from testimator.pipeline.step import Step, run

OUTPUTS = {
    "steps": "The derivation of Example 1, step by step",
    "text": "The derivation, as Markdown",
    "formulas": "The derived formulas beside the paper's",
}


def main(step: Step) -> None:
    derived = derivation.derive()
    steps = derivation.steps(derived)
    step.save("steps", steps, by=derivation.derive)
    step.make("text", derivation.markdown, steps)
    step.save(
        "formulas", pd.DataFrame(derivation.against_paper(derived)), by=derivation.against_paper
    )


if __name__ == "__main__":
    run(main, {}, OUTPUTS)
