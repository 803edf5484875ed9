"""A formula means what it means in R. matrices.R made the expected matrices."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from testimator.formulas.frame import ModelFrame
from testimator.reading.files import as_data

FROM_R = json.loads(Path(__file__).with_name("matrices.json").read_text())
DATA = pd.DataFrame(FROM_R["data"])


@pytest.mark.parametrize("side", FROM_R["formulas"])
def test_the_design_matrix_is_that_of_r(side):
    expected, frame = FROM_R["formulas"][side], ModelFrame(as_data(DATA), [f"y ~ {side}"])
    columns = [frame.columns[column] for term in frame.terms[0] for column in term.columns]
    assert frame.rows.tolist() == expected["rows"]
    assert np.array(columns) == approx(np.array(expected["columns"]), rel=1e-8, abs=1e-9)
    assert frame.offset == (expected["offset"] and approx(expected["offset"]))


@pytest.mark.parametrize("side", FROM_R["formulas"])
def test_new_rows_get_the_columns_that_they_had_in_the_data(side):
    frame = ModelFrame(as_data(DATA), [f"y ~ {side}"])
    for few in [-1], [2, 0]:
        new = frame.recipe.new_rows(as_data(DATA.iloc[frame.rows[few]].drop(columns="y")))
        assert new.columns == approx(np.array(frame.columns).T[few])
        assert new.offset == approx(0 if frame.offset is None else frame.offset[few])


@pytest.mark.parametrize(
    ("side", "names"),
    [
        ("I(a^2) + I(-a/b) + log(b,2)", ["I(a ** 2)", "I(-a / b)", "log(b, 2)"]),
        ("I(a>5) + t + I(g=='u')", ["I(a > 5)", "t[T.True]", "I(g == 'u')"]),
        ("factor(k) + A:h", ["C(k)[T.6]", "C(k)[T.8]", "A:h[p]", "A:h[q]"]),
        ("poly(a,2) + C(h, contr.sum)", ["poly(a, 2)[1]", "poly(a, 2)[2]", "C(h, contr.sum)[S.p]"]),
        ("lag(a, 0:2) + diff(b) + trend", ["a", "lag(a)", "lag(a, 2)", "diff(b)", "trend"]),
    ],
)
def test_coefficients_are_named_after_their_terms(side, names):
    assert ModelFrame(as_data(DATA), [f"y ~ {side}"]).names == ["Intercept", *names]
