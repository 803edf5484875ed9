"""What a formula can and cannot say, whoever wrote it."""

import builtins
import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from support import ROOT

from testimator import InputError
from testimator.formulas.frame import ModelFrame
from testimator.formulas.models import Models
from testimator.formulas.variables import NAMED
from testimator.reading.files import as_data

RNG = np.random.default_rng(3)
DATA = pd.DataFrame(RNG.uniform(1, 9, (24, 3)), columns=["y", "a", "b"]).assign(
    g=list("uvw") * 8, t=[True, False] * 12, m=[np.nan, *range(23)]
)


def frame_of(side, data=DATA, **options):
    return ModelFrame(as_data(data), [f"y ~ {side}"], **options)


@pytest.mark.parametrize(
    "side",
    [
        "open('made', 'w')",
        r"""ifelse(g == "u\"", open("made", "w"), 0)""",
        r"""ifelse(g == 'u\'', exec('open("made", "w")'), 0)""",
        "I(a.tofile('made'))",
        "{__import__('os').mkdir('made')}",
        "np.save('made', a)",
        "lag(open('made', 'w'))",
        "`open`('made', 'w')",
    ],
)
def test_only_the_listed_functions_can_be_called(side, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError):
        frame_of(side)
    assert not list(tmp_path.iterdir())


def test_no_formula_reaches_pythons_compiler(monkeypatch):
    side = "poly(a, 2) + I(b^2 > 4 & t) + lag(y) + C(g, contr.sum) + ifelse(is.na(m), 0, m)"
    expected = frame_of(side).names
    for name in "eval", "exec", "compile":
        monkeypatch.setattr(builtins, name, None)
    names = frame_of(side).names
    monkeypatch.undo()
    assert names == expected


ATOMS = [
    "a",
    "b",
    "g",
    "t",
    "m",
    "y",
    ".",
    "0",
    "1",
    "2",
    "0.5",
    "'u'",
    "TRUE",
    "NA",
    "Inf",
    "trend",
]
OPERATORS = ["+", "-", "*", "/", ":", "^", "%in%", "%%", "==", "<", "&", "|", "~"]
KEYWORDS = ["", "", "", "df=", "levels=", "labels=", "knots=", "degree=", "x=", "raw="]


def _compound(inner):
    argument = st.builds(str.__add__, st.sampled_from(KEYWORDS), inner)
    arguments = st.lists(argument, max_size=3).map(", ".join)
    return st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from(OPERATORS), inner),
        st.builds("{}({})".format, st.sampled_from(["", "-", "!", "I"]), inner),
        st.builds("{}({})".format, st.sampled_from(NAMED), arguments),
    )


GRAMMATICAL = st.recursive(st.sampled_from([*ATOMS, "contr.sum"]), _compound, max_leaves=6)
SOUP = st.lists(st.sampled_from([*ATOMS, *OPERATORS, *"()[]{},=`'\"\\ ", "log(", "é"])).map("".join)


@settings(max_examples=400)
@given(st.one_of(GRAMMATICAL, SOUP))
def test_any_text_gives_finite_columns_or_a_clear_refusal(side):
    with contextlib.suppress(InputError):
        frame = frame_of(side)
        Models(frame).model(0)
        assert np.isfinite(frame.columns).all() and np.shape(frame.columns)[1] == frame.n
        again = frame_of(" + ".join(["0", *(term.code for term in frame.terms[0])]))
        assert {term.factors for term in again.terms[0]} == {t.factors for t in frame.terms[0]}


@pytest.mark.parametrize(
    ("side", "message"),
    [
        ("ifelse(g == 'P', a, 0)", "g has no level 'P'; it has 'u', 'v', 'w'"),
        ("I(g %in% c('u', 'x'))", "no level 'x'"),
        ("I(g == TRUE)", "no level 'True'"),
        ("C(g, levels=['w', 'u'])", "leaves out 'v'"),
        ("relevel(g, ref='z')", "baseline 'z'"),
        ("I(g > 'u')", "has no order"),
        ("log(g)", "row 0, column 'g': 'u' is not a number"),
        ("a > 5", r"needs I\(\)"),
        ("2 * a", "2 is no term"),
        ("a:offset(b)", "offset cannot be part"),
        ("I(lag(a, 1:2) * b)", "range of lags"),
        ("season", "needs `order_by`"),
        ("I(a > 99)", "False in every row"),
        ("(" * 500 + "a" + ")" * 500, "nested too deeply"),
    ],
)
def test_what_r_would_pass_over_is_named(side, message):
    with pytest.raises(InputError, match=message):
        frame_of(side)


def test_a_comparison_of_an_undefined_number_is_missing():
    frame = frame_of("ifelse(log(a - 3) > 0, 1, 0)")
    assert frame.n == (DATA.a > 3).sum() and "no value for ifelse" in frame.data.notices[0]


def test_a_file_of_true_and_false_is_logical(save):
    text = DATA.assign(t=DATA.t.map({True: "TRUE", False: "FALSE"}))
    for side in "ifelse(t, a, 0)", "ifelse(t == TRUE, a, 0)":
        assert frame_of(side, save(text)).columns[1] == approx(DATA.a * DATA.t)


def test_dates_can_be_compared():
    dated = DATA.assign(day=pd.date_range("2020-01-01", periods=24))
    for data in dated, dated.astype({"day": str}):
        assert frame_of("I(day >= '2020-01-20')", data).columns[1].sum() == 5


def test_a_formula_may_have_as_many_terms_as_a_design_has_columns():
    wide = pd.DataFrame(RNG.standard_normal((5, 1500))).add_prefix("x").assign(y=range(5))
    assert len(frame_of(" + ".join(wide.columns[:-1]), wide).names) == 1501


def test_too_many_levels_are_refused_however_they_are_made():
    data = pd.DataFrame({"x": np.arange(12_000) / 2, "y": np.arange(12_000) % 7})
    with pytest.raises(InputError, match="6,000 levels are past the limit"):
        frame_of("factor(floor(x))", data)


def test_the_manual_lists_every_function():
    manual = (ROOT / "docs/formulas.md").read_text()
    assert not [name for name in NAMED if f"`{name}" not in manual and f" {name}(" not in manual]
