"""Judge every claim of the two papers from the result files."""

from testimator.papers import ledger
from testimator.papers.goutis_robert import claims as goutis_robert
from testimator.papers.spanos import claims as spanos
from testimator.pipeline.step import Step, run
from testimator.saving import read_json


def main(step: Step) -> None:
    example = read_json(step.input("example.json"))["settings"]
    books = (
        goutis_robert.ledger(step.table, step.settings, example),
        spanos.ledger(step.table, step.settings),
    )
    claims = ledger.table(books)
    step.save("claims.csv", claims)
    step.save("claims.md", ledger.markdown(claims))


if __name__ == "__main__":
    run(main)
