"""The choice between one common mean and separate ones."""

from dataclasses import dataclass
from typing import Any

from testimator.results.base import Block
from testimator.results.decision import ClassicalTest, Decision, report_of


@dataclass(repr=False, eq=False, kw_only=True)
class MeansDecision(Decision):
    n: int
    test: ClassicalTest

    def facts(self) -> dict[str, Any]:
        return {"n": self.n, "test": self.test}

    def remarks(self) -> list[Block]:
        return [report_of("Cochran's test", self.test)]
