"""Write the manifest and the report. TESTIMATOR_FAILURES has failed examples' messages."""

import json
import os
from pathlib import Path

from testimator.pipeline import manifest, report
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    failures = json.loads(os.environ.get("TESTIMATOR_FAILURES", "{}"))
    step.save("manifest.json", manifest.manifest(step.settings["jobs"]))
    template = Path("workflow/report/report.html")
    step.save("report.html", report.page(template, step.settings["examples"], failures))


if __name__ == "__main__":
    run(main)
