"""Choose a model by the posterior loss of its estimate, and check its assumptions.

Every module of `testimator.analyses` is a function of this package, loaded on first use.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from testimator import analyses
from testimator.errors import InputError

if TYPE_CHECKING:
    from testimator.analyses.check import check as check
    from testimator.analyses.draws import draws as draws
    from testimator.analyses.means import means as means
    from testimator.analyses.regression import regression as regression
    from testimator.analyses.search import search as search
    from testimator.analyses.table import table as table

__all__ = ["InputError"]
__all__ += analyses.KINDS


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in analyses.KINDS:
        raise AttributeError(f"module 'testimator' has no attribute {name!r}")
    return analyses.load(name)


def __dir__() -> list[str]:
    return __all__
