"""Execute a notebook with this Python."""

from testimator.pipeline import notebook
from testimator.pipeline.step import Step, run

INPUTS = {
    "notebook": "The notebook",
}
OUTPUTS = {
    "executed": "The lesson, a notebook that the run executed",
}


def main(step: Step) -> None:
    step.make("executed", notebook.execute, step.file("notebook"))


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
