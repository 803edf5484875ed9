"""The search among normal linear models, with the loss that its winner can expect."""

from testimator.families.expected import Expectation, expectation
from testimator.submodels import backward, exact, replays
from testimator.submodels.found import Found
from testimator.submodels.space import Problem


def search(problem: Problem, method: str, top: int) -> tuple[Found, Expectation]:
    if method == "exact":
        found, work = exact.search(problem, top)
    else:
        found, work = backward.search(problem, top), None
    best, again = found.ranked[0], replays.method_for(problem, work)
    return found, expectation(best.reported_loss, replays.outcomes(problem, again, best.dropped))
