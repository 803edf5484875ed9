"""Find the columns of a model that hold earlier values of its response."""

import numpy as np

from testimator.formulas.design import Design
from testimator.formulas.variables import ALIAS
from testimator.least_squares import CONSTANT, Model

LONGEST_BY_HAND = 12


def response_lags(design: Design, model: Model) -> list[int]:
    """Their places in the model, whether lag() made them or the user did."""
    response = set(ALIAS.findall(design.response_code))
    lags = design.variables.lagged.items()
    own = {alias for alias, inner in lags if response.intersection(ALIAS.findall(inner))}
    terms = [term for terms in design.terms for term in terms]
    named = {c for t in terms if own.intersection(ALIAS.findall(str(t.factors))) for c in t.columns}

    longest = min(LONGEST_BY_HAND, design.n // 2)
    rows = np.arange(longest, min(design.n, 200))
    earlier = design.y[rows - np.arange(1, longest + 1)[:, None]]

    def is_made_by_hand(column: int) -> bool:
        return column != CONSTANT and (earlier == design.columns[column][rows]).mean(1).max() > 0.8

    return [
        i for i, column in enumerate(model.columns) if column in named or is_made_by_hand(column)
    ]
