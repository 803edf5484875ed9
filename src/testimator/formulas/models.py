"""The linear models of a frame's formulas, from one factorisation of its columns."""

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError, counted, listing
from testimator.formulas.frame import ModelFrame, Term
from testimator.least_squares import (
    CONSTANT,
    Model,
    Response,
    aliased_columns,
    compress,
    dependent_columns,
)

MANY_ROWS, THINNING = 100_000, 17


def _factorised(frame: ModelFrame, columns: list[Array], y: Array) -> tuple[Array, Response]:
    """A likelihood's fits ask the triangle only how the columns depend on each other.

    Columns that are independent in some of the rows are so in all, and then those rows serve.
    """
    weights = frame.root_weights
    if frame.family != "normal" and frame.n >= MANY_ROWS:
        rows = slice(None, None, THINNING)
        some = [column[rows] for column in columns]
        triangle, response = compress(some, y[rows], None if weights is None else weights[rows])
        if not dependent_columns(triangle, range(len(triangle))):
            return triangle, response
    return compress(columns, y, weights)


class Models:
    """Rows are scaled by the frame's `root_weights`, and `response` is less the offset."""

    def __init__(self, frame: ModelFrame) -> None:
        self.frame = frame
        common, *offsets = (
            0.0 if each is None else each for each in (frame.offset, *frame.offsets)
        )
        gaps = {
            i: np.subtract(common, own) for i, own in enumerate(offsets) if np.any(own != common)
        }
        self._gaps = {index: len(frame.columns) + place for place, index in enumerate(gaps)}
        y = frame.y if frame.offset is None else frame.y - frame.offset
        columns = [*frame.columns[1:], *gaps.values()]
        self.triangle, self.response = _factorised(frame, columns, y)
        self._aliased: dict[int, list[int]] = {}

    def aliased(self, index: int) -> list[int]:
        """The columns of factors that earlier ones determine, which R also leaves out."""
        if index not in self._aliased:
            terms = self.frame.terms[index]
            columns = [column for term in terms for column in term.columns]
            optional = {column for term in terms if term.has_factor for column in term.columns}
            self._aliased[index] = aliased_columns(self.triangle, columns, optional)
            if names := [self.frame.names[column] for column in self._aliased[index]]:
                self.frame.data.notice(
                    f"Left out {listing(names, 5)}: the columns before leave nothing to estimate, "
                    "as with an empty cell or nested factors."
                )
        return self._aliased[index]

    def terms(self, index: int) -> list[Term]:
        """One formula's terms, with only the columns that its model has."""
        aliased = set(self.aliased(index))
        return [
            Term(term.variables, [c for c in term.columns if c not in aliased], term.has_factor)
            for term in self.frame.terms[index]
        ]

    def model(self, index: int, spare_rows: int = 1) -> Model:
        """The model of one formula, if it has `spare_rows` more rows than independent columns."""
        formula, terms = self.frame.formulas[index], self.terms(index)
        columns = [column for term in terms for column in term.columns]
        self.require_rows(repr(formula), len(columns), spare_rows)
        if dependent := set(dependent_columns(self.triangle, columns)):
            names = [term.name for term in terms if dependent.intersection(term.columns)]
            cause = f"the columns {listing(names, 20)} are linearly dependent; drop one"
            if len(dependent - {CONSTANT}) == 1:
                cause = f"the column {names[-1]} is constant; drop it"
            raise self.frame.data.error(f"in {formula!r}, {cause}")
        model = Model(self.triangle, columns)
        if index in self._gaps and not model.spans(self._gaps[index]):
            raise InputError(
                f"the offsets of {listing(map(repr, self.frame.formulas))} differ; give them the "
                "same one, or make the smaller model's offset a term of the larger"
            )
        return model

    def shift(self, index: int, model: Model) -> Array:
        """What its coefficients gain under the formula's own offset, in place of the frame's."""
        if index not in self._gaps:
            return np.zeros(model.size)
        return model.combinations([self._gaps[index]])[0]

    def require_rows(self, model: str, size: int, spare_rows: int) -> None:
        if self.frame.n < size + spare_rows:
            raise self.frame.data.error(
                f"{model} has {counted(size, 'coefficient')} and needs at least "
                f"{size + spare_rows} complete rows; there are {self.frame.n}"
            )
