"""Write the manifest, the report and its audit trail, from the results and the jobs' records."""

from pathlib import Path

from testimator.papers import ledger
from testimator.papers.findings import findings
from testimator.pipeline import provenance
from testimator.pipeline.report import pages, tables
from testimator.pipeline.report.trail import Trail
from testimator.pipeline.step import Step, run
from testimator.saving import read_json, read_table, write_text

INPUTS = {
    "template": "The report's Jinja template, with the others beside it",
    "library": "From library.py",
    "listings": "From listings.py",
    "claims": "From claims.py",
    "records": "The record of every job",
    "shown": "Files to show besides the library: the rules and the config",
}
OUTPUTS = {
    "manifest": "The provenance of every result",
    "page": "The report",
    "trail": f"The folder for its other pages, which it expects beside it as {pages.FOLDER}",
}


def main(step: Step) -> None:
    library, records = read_json(step.file("library")), step.files("records")
    manifest = provenance.manifest(library, records)
    manifest["tally"] = ledger.tally(step.table("claims")).set_index("paper").to_dict("index")
    manifest["failures"] = step.settings.get("refused", {}) | provenance.failures(records)
    step.save("manifest", manifest, by=provenance.manifest)

    listings = read_json(step.file("listings"))
    sources = [*map(Path, listings), *step.files("shown")]
    trail = Trail(manifest, list(tables.rows(step.file("claims"))), sources)
    found = findings(lambda path: read_table(step.file("claims").parent / path))
    facts = {"manifest": manifest, "listings": listings, "slips": ledger.SLIPS, "found": found}
    templates = step.file("template").parent
    step.make("page", pages.report, templates, trail, facts)
    for folder in step.files("trail"):
        for name, text in pages.audit_trail(templates, trail, facts):
            write_text(text, folder / name)


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
