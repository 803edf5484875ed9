"""Choose a model by the posterior loss of its estimate, and check its assumptions.

The analyses and their results are loaded on first use, which keeps the command quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from testimator import analyses
from testimator.errors import InputError

if TYPE_CHECKING:
    from testimator.analyses.check import check as check
    from testimator.analyses.draws import draws as draws
    from testimator.analyses.means import means as means
    from testimator.analyses.regression import regression as regression
    from testimator.analyses.respecify import respecify as respecify
    from testimator.analyses.search import search as search
    from testimator.analyses.table import table as table
    from testimator.results.adequacy import Adequacy as Adequacy
    from testimator.results.base import Result as Result
    from testimator.results.decision import Decision as Decision
    from testimator.results.draws import DrawsDecision as DrawsDecision
    from testimator.results.means import MeansDecision as MeansDecision
    from testimator.results.ranking import Ranking as Ranking
    from testimator.results.regression import RegressionDecision as RegressionDecision
    from testimator.results.respecification import Respecification as Respecification
    from testimator.results.table import StackDecision as StackDecision
    from testimator.results.table import StrataDecision as StrataDecision
    from testimator.results.table import TableDecision as TableDecision

_RESULTS = {
    "Adequacy": "adequacy",
    "Decision": "decision",
    "DrawsDecision": "draws",
    "MeansDecision": "means",
    "Ranking": "ranking",
    "RegressionDecision": "regression",
    "Respecification": "respecification",
    "Result": "base",
    "StackDecision": "table",
    "StrataDecision": "table",
    "TableDecision": "table",
}

__all__ = ["InputError"]
__all__ += [*analyses.KINDS, *_RESULTS]


def __getattr__(name: str) -> Any:
    if name in analyses.KINDS:
        return analyses.load(name)
    if name in _RESULTS:
        return getattr(import_module(f"testimator.results.{_RESULTS[name]}"), name)
    raise AttributeError(f"module 'testimator' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
