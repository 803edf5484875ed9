"""A response as people have it, turned into the numbers and weights that its family needs."""

from collections.abc import Callable

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.formulas.values import Basis, Factor, Value, numbers

FAMILIES = ("normal", "binomial", "poisson", "quasibinomial", "quasipoisson")
ROUNDED_SHARE = 0.0051
"""How far a proportion written with two decimals can be from the true one."""

RATES = "; for a rate, model the count with offset(log(exposure)), or use the family quasipoisson"
SUCCESSES = "; give counts as cbind(successes, failures), or name the success, as in I(y == 2) ~ x"


class Responses:
    """`refuse(cause, row)` makes the error for a row among those used; `notice` tells the user."""

    def __init__(
        self,
        name: str,
        family: str,
        refuse: Callable[[str, int | None], InputError],
        notice: Callable[[str], None],
    ) -> None:
        self.name, self.family, self.refuse, self.notice = name, family, refuse, notice

    def of(self, value: Value, weights: Array | None) -> tuple[Array, Array | None]:
        """A binomial response becomes proportions, with the trials in the weights."""
        if self.family.endswith("binomial"):
            return self._binomial(value, weights)
        if isinstance(value, Basis):
            raise self.refuse(
                f"{self.name} has several columns, which need the family binomial", None
            )
        if isinstance(value, Factor):
            advice = "; for two outcomes, use the family binomial" * (len(value.levels) == 2)
            raise self.refuse(f"{value.levels[value.codes[0]]!r} is not a number{advice}", 0)
        y = numbers(value)
        if self.family != "normal":
            self._require_counts(y, RATES)
        elif y[0] in (0, 1) and ((y == 0) | (y == 1)).all():
            self.notice(f"{self.name} is only ever 0 or 1: the family binomial may suit it better.")
        return y, weights

    def _require(self, holds: Array, values: Array, cause: str) -> None:
        if not holds.all():
            row = int(holds.argmin())
            raise self.refuse(cause.replace("{}", f"{values[row]:.10g}", 1), row)

    def _require_counts(self, counts: Array, advice: str = "") -> None:
        self._require(counts >= 0, counts, f"the count {{}} in {self.name} is negative")
        if not self.family.startswith("quasi"):
            cause = f"the count {{}} in {self.name} is not a whole number{advice}"
            self._require(_is_whole(counts), counts, cause)

    def _binomial(self, value: Value, weights: Array | None) -> tuple[Array, Array | None]:
        if isinstance(value, Basis):
            if value.matrix.shape[1] != 2:
                raise self.refuse("write the response as cbind(successes, failures)", None)
            for counts in value.matrix.T:
                self._require_counts(counts)
            trials = value.matrix.sum(axis=1)
            y, weights = value.matrix[:, 0] / trials, trials * (1 if weights is None else weights)
        else:
            y = self._two_words(value) if isinstance(value, Factor) else numbers(value)
        cause = f"the value {{}} of {self.name} is not 0 or 1, nor a proportion between them"
        self._require((y >= 0) & (y <= 1), y, cause + SUCCESSES)
        if self.family == "binomial":
            self._require_trials(y, weights)
        return y, weights

    def _two_words(self, value: Factor) -> Array:
        if len(value.levels) == 1:
            raise self.refuse(f"the response {self.name} is constant, at {value.levels[0]!r}", None)
        if len(value.levels) > 2:
            rarest = int(np.bincount(value.codes).argmin())
            raise self.refuse(
                f"{self.name} has {len(value.levels)} levels, {listing(map(repr, value.levels))}, "
                f"and a binomial response has two; name the success, as in "
                f"I({self.name} == {value.levels[-1]!r}) ~ x",
                int((value.codes == rarest).argmax()),
            )
        failure, success = value.levels
        self.notice(f"In {self.name}, {success!r} is the success, and {failure!r} the failure.")
        return value.codes.astype(float)

    def _require_trials(self, y: Array, weights: Array | None) -> None:
        if weights is None:
            cause = f"the proportion {{}} in {self.name} needs its number of trials, as `weights`"
            return self._require((y == 0) | (y == 1), y, cause)
        cause = "the weight {} is no whole number of trials; else use the family quasibinomial"
        self._require(_is_whole(weights), weights, cause)
        is_possible = np.abs(y * weights - np.round(y * weights)) <= ROUNDED_SHARE * weights
        cause = f"the proportion {{}} in {self.name} is no whole number of its trials"
        return self._require(is_possible, y, cause)


def _is_whole(values: Array) -> Array:
    return np.abs(values - np.round(values)) <= 1e-9 * np.maximum(values, 1)
