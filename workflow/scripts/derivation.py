"""Derive the threshold of Example 1 symbolically."""

import pandas as pd

from testimator.papers.goutis_robert import derivation
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    derived = derivation.derive()
    steps = derivation.steps(derived)
    step.save("derivation.json", steps)
    step.save("derivation.md", derivation.markdown(steps))
    step.save("formulas.csv", pd.DataFrame(derivation.against_paper(derived)))


if __name__ == "__main__":
    run(main)
