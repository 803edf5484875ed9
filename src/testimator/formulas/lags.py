"""Find the columns of a model that hold earlier values of its response."""

import numpy as np

from testimator.formulas.frame import ModelFrame
from testimator.formulas.syntax import Column, Node, walk
from testimator.formulas.variables import is_of_time
from testimator.least_squares import CONSTANT, Model

LONGEST_BY_HAND = 12


def response_lags(frame: ModelFrame, model: Model) -> list[int]:
    """Their places in the model, whether lag() made them or the user did."""
    response = {node for node in walk(frame.response) if isinstance(node, Column)}

    def lags_response(variable: Node) -> bool:
        return any(response.intersection(walk(part)) for part in walk(variable) if is_of_time(part))

    terms = [term for terms in frame.terms for term in terms]
    named = {c for term in terms if any(map(lags_response, term.variables)) for c in term.columns}

    longest = min(LONGEST_BY_HAND, frame.n // 2)
    rows = np.arange(longest, min(frame.n, 200))
    earlier = frame.y[rows - np.arange(1, longest + 1)[:, None]]

    def is_made_by_hand(column: int) -> bool:
        return column != CONSTANT and (earlier == frame.columns[column][rows]).mean(1).max() > 0.8

    return [
        i for i, column in enumerate(model.columns) if column in named or is_made_by_hand(column)
    ]
