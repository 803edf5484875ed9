"""What links to what: claims, figures, tables, jobs and code."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from testimator.pipeline.provenance import read_record

Entry = dict[str, Any]


def page_name(file: str) -> str:
    return file.replace("/", "--") + ".html"


class Trail:
    """Every file is known by its path from the project's root."""

    def __init__(
        self, manifest: dict[str, Any], claims: list[Entry], sources: Iterable[Path]
    ) -> None:
        self.results: dict[str, Entry] = manifest["results"]
        self.claims = claims
        records = dict.fromkeys(entry["recipe"] for entry in self.results.values())
        self.jobs = {record: read_record(Path(record)) for record in records}
        examples = [f for job in self.jobs.values() for f in job["inputs"] if f.endswith(".yaml")]
        self.sources = {
            path.as_posix(): path.read_text(encoding="utf-8", errors="replace")
            for path in (*sources, *map(Path, examples))
        }
        self.anchors: dict[str, str] = {}
        """Where the report shows a result."""

        self.made_from: dict[str, list[str]] = defaultdict(list)
        """For a table or a file of code, the results that come of it."""
        for file, entry in self.results.items():
            origins = [*entry["tables"], entry["script"], (entry["code"] or {}).get("file")]
            for origin in filter(None, origins) if self.has_own_page(file) else ():
                self.made_from[origin].append(file)

        self.claims_on: dict[str, list[Entry]] = defaultdict(list)
        for claim in claims:
            evidence = self.results[claim["evidence"]]
            shown = claim["evidence"], self.figure_of(claim), self.derivation_of(claim)
            code = (each["file"] for each in (evidence["code"], self.statement_of(claim)) if each)
            for file in {*shown, evidence["recipe"], *code}:
                self.claims_on[file].append(claim)

    def has_own_page(self, file: str) -> bool:
        """A PDF shares the page of its PNG, and a shard that of its job."""
        return not (file.endswith(".pdf") or file.startswith("results/shards/"))

    def page(self, file: str) -> str | None:
        """The name of the page that shows a result, a job's record or a file of code."""
        if file in self.results and not self.has_own_page(file):
            is_figure = file.endswith(".pdf")
            file = file.removesuffix("pdf") + "png" if is_figure else self.results[file]["recipe"]
        if file in self.results or file in self.jobs or file in self.sources:
            return page_name(file)
        return None

    def anchor(self, file: str) -> str | None:
        """The id for the report's first display of a result; a second one gets none."""
        if file in self.anchors:
            return None
        self.anchors[file] = self.anchor_name(file)
        return self.anchors[file]

    def anchor_name(self, file: str) -> str:
        name = file.removeprefix("results/").removeprefix("figures/").rpartition(".")[0]
        return f"{'figure' if file.endswith('.png') else 'table'}-{name}"

    def figure_of(self, claim: Entry) -> str:
        """The figure that the row names, or else its example's."""
        named = f"results/figures/{claim['figure']}.png"
        beside = Path(claim["evidence"]).with_name("figure.png").as_posix()
        return next((file for file in (named, beside) if file in self.results), "")

    def derivation_of(self, claim: Entry) -> str:
        """The derivation, if any, that was made along with the row's evidence."""
        made = self.jobs[self.results[claim["evidence"]]["recipe"]]["outputs"]
        return next((file for file in made if file.endswith("/derivation.json")), "")

    def statement_of(self, claim: Entry) -> Entry | None:
        """Where a claim is stated and judged: in an example.yaml, or in the papers' code."""
        if "/" in claim["id"]:
            return {"file": f"examples/{claim['id'].rpartition('/')[0]}/example.yaml", "line": 0}
        id = claim["id"]  # Rows that a loop makes share the start of an id.
        texts = [f'"{id}"', *(f'f"{id[:end]}{{' for end in range(len(id), 2, -1))]
        places = (self._find(re.escape(text), "src/testimator/papers/") for text in texts)
        return next(filter(None, places), None)

    def rule(self, job: Entry) -> Entry | None:
        """The place and text of a job's rule, which is the one that names its script."""
        block = rf'^( *)rule\b.*\n(\1 .*\n)*?.*"{re.escape(job["script"])}".*\n(\1 .*\n)*'
        return self._find(block, "workflow/rules/")

    def _find(self, pattern: str, under: str) -> Entry | None:
        for file, text in self.sources.items():
            if file.startswith(under) and (match := re.search(pattern, text, re.MULTILINE)):
                line = text.count("\n", 0, match.start()) + 1
                return {"file": file, "line": line, "text": match[0]}
        return None
