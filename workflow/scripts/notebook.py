"""Execute the walkthrough."""

from pathlib import Path

from testimator.pipeline import notebook
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    step.save("walkthrough.ipynb", notebook.execute(Path("workflow/notebooks/walkthrough.ipynb")))


if __name__ == "__main__":
    run(main)
