"""Judge every claim of the two papers from the result files, and add those of the examples."""

from functools import partial

from testimator.papers import ledger
from testimator.papers.goutis_robert import claims as goutis_robert
from testimator.papers.spanos import claims as spanos
from testimator.pipeline import stated
from testimator.pipeline.step import Step, run

INPUTS = {
    "evidence": "The papers' tables, in their folders as under results/",
    "stated": "Each example's example.json",
}
OUTPUTS = {
    "table": "The ledger of claims",
    "text": "The ledger, as Markdown",
}


def main(step: Step) -> None:
    read = partial(step.table, "evidence")
    books = goutis_robert.ledger(read, step.settings), spanos.ledger(read, step.settings)
    claims = step.make("table", ledger.table, [*books, *stated.collect(step.files("stated"))])
    step.make("text", ledger.markdown, claims)


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
