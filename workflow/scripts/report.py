"""Write the manifest and the report, from the results and the jobs' records."""

from testimator.papers import ledger
from testimator.pipeline import provenance, report
from testimator.pipeline.step import Step, run
from testimator.saving import read_json

INPUTS = {
    "template": "The report's Jinja template",
    "library": "From library.py",
    "claims": "From claims.py",
    "records": "The record of every job",
}
OUTPUTS = {
    "manifest": "The provenance of every result",
    "page": "The report",
}


def main(step: Step) -> None:
    manifest = provenance.manifest(read_json(step.file("library")), step.files("records"))
    manifest["tally"] = ledger.tally(step.table("claims")).set_index("paper").to_dict("index")
    manifest["failures"] = step.settings.get("refused", {}) | provenance.failures(
        step.files("records")
    )
    step.save("manifest", manifest, by=provenance.manifest)
    examples = [
        path.stem for path in step.files("records") if path.parent.name.startswith("example_")
    ]
    step.make("page", report.page, step.file("template"), sorted(examples), manifest["failures"])


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
