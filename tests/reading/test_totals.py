"""The numbers of a row say whether it is a summary; its label alone never does."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from testimator import InputError
from testimator.reading.files import as_data, as_table

RNG = np.random.default_rng(0)
CASES = pd.DataFrame(
    {"x": RNG.normal(50, 9, 20).round(1), "y": RNG.normal(30, 5, 20).round(1)},
    [f"s{number}" for number in range(20)],
)
UPPER, LOWER = CASES[:10], CASES[10:]


def row(values, label):
    return pd.Series(values, CASES.columns, name=label).round(2).to_frame().T


SUMMARISED = {
    "any label": [CASES, row(CASES.sum(), "Total sales")],
    "any language": [CASES, row(CASES.sum(), "合計")],
    "no label": [CASES, row(CASES.sum(), None)],
    "rounded": [CASES, row(CASES.sum().round(), "Итого")],
    "one column": [CASES, row([np.nan, CASES.y.sum()], "Total")],
    "a sum and a mean": [CASES, row([CASES.x.sum(), CASES.y.mean()], "Land")],
    "on top": [row(CASES.sum(), "United States"), CASES],
    "sorted in": [UPPER, row(CASES.sum(), "World"), LOWER],
    "a mean": [CASES, row(CASES.mean(), "Average")],
    "a mean in a ranking": [UPPER, row(CASES.mean(), "OECD average"), LOWER],
    "a deviation": [CASES, row(CASES.std(), "SD")],
    "described": [CASES, CASES.describe()],
    "subtotals": [UPPER, row(UPPER.sum(), "Nord"), LOWER, row(LOWER.sum(), "Süd")],
    "subtotals above": [row(UPPER.sum(), "Nord"), UPPER, row(LOWER.sum(), "Süd"), LOWER],
    "group means": [UPPER, row(UPPER.mean(), "Mean"), LOWER, row(LOWER.mean(), "Mean")],
    "a group of one": [
        *(CASES[:1], row(CASES[:1].sum(), "a"), CASES[1:10], row(CASES[1:10].sum(), "b")),
        *(LOWER, row(LOWER.sum(), "c"), row(CASES.sum(), "d")),
    ],
    "a total above subtotals": [
        *(row(CASES.sum(), "Land"), row(UPPER.sum(), "Nord"), UPPER),
        *(row(LOWER.sum(), "Süd"), LOWER),
    ],
}


@pytest.mark.parametrize("parts", SUMMARISED.values(), ids=SUMMARISED)
def test_summaries_are_dropped_with_a_notice(save, parts):
    frame = pd.concat(parts)
    for source in frame, frame.reset_index(), save(frame.to_csv()):
        data = as_data(source)
        assert list(data.numbers("y")) == list(CASES.y) and "summarised" in data.notices[0]


IN_DOUBT = {
    "stale": [CASES, row(CASES.sum() * 1.07, "Yhteensä")],
    "of other rows": [CASES, row(CASES.sum() * 0.4, "Total")],
    "stale, above a mean": [CASES, row(CASES.sum() * 1.07, "Total"), row(CASES.mean() + 1, "Mean")],
    "of unseen rows, sorted in": [UPPER, row(CASES.sum() * 1.3, "Total"), LOWER],
    "stale subtotals": [
        UPPER,
        row(UPPER.sum() + 40, "Total"),
        LOWER,
        row(LOWER.sum() + 40, "Total"),
    ],
    "rows were added": [UPPER, row(UPPER.sum(), "Summa"), LOWER],
    "a row of shares follows": [CASES, row(CASES.sum(), "Итого"), row([0.62, 0.38], "Доля")],
    "a mean under an unknown label": [CASES, row(CASES.mean(), "Keskiarvo")],
}


@pytest.mark.parametrize("parts", IN_DOUBT.values(), ids=IN_DOUBT)
def test_a_doubt_names_the_rows_that_settle_it(save, parts):
    path = save(pd.concat(parts).to_csv())
    with pytest.raises(InputError, match="to `drop_rows`, or none") as refusal:
        as_data(path)
    rows = str(refusal.value).split("; add ")[1].split(" to `")[0]
    assert list(as_data(path, drop_rows=rows).numbers("y")) == list(CASES.y)
    assert len(as_data(path, drop_rows="none").frame) == sum(map(len, parts))


@pytest.mark.parametrize("label", ["SD", "ALL", "Average", "Total", "Pooled", "N", "Max"])
@pytest.mark.parametrize("place", [0, 7, 9])
def test_a_case_is_kept_whatever_its_label(save, label, place):
    frame = UPPER.assign(coastal=[0, 1, 1, 0, 0, 1, 0, 0, 0, 0], south=[0, 0, 1, 0, 0] * 2)
    frame = frame.rename({f"s{place}": label})
    assert len(as_data(frame).frame) == len(as_data(save(frame.to_csv())).frame) == 10


STEPS = np.arange(1.0, 41)
CORNERS = [*product([150, 200], [10, 30], [1.5, 2.5]), (175, 20, 2.0)]
LOOKALIKES = {
    "equal rows": [[10, 5], [10, 5]],
    "every row twice": CASES.to_numpy().repeat(2, axis=0),
    "proportional columns": np.outer(STEPS, [1, 2, 3.5, 10]),
    "from zero": np.outer(STEPS - 1, [1, 2, 3.5, 10]),
    "doubling doses": np.column_stack([0.125 * 2 ** STEPS[:13], CASES.y[:13]]),
    "a centre point": np.column_stack([CORNERS, CASES.y[:9]]),
    "centred columns": (CASES - CASES.mean()).to_numpy(),
    "an outlier": [*CASES.to_numpy(), [400, 31]],
    "zeros": np.zeros((12, 3)),
    "ratings": CASES.assign(rating=["Good", "Poor", "Fair", "Average"] * 5),
}


@pytest.mark.parametrize("rows", LOOKALIKES.values(), ids=LOOKALIKES)
def test_regular_data_are_no_summaries(rows):
    assert len(as_data(rows).frame) == len(rows)


def test_a_column_gets_its_type_back(save):
    frame = CASES.set_axis(range(2001, 2021)).rename_axis("year")
    path = save(pd.concat([frame, row(CASES.sum(), "Yhteensä")]).to_csv(index_label="year"))
    for source in path, pd.read_csv(path):
        assert as_data(source).frame.year.tolist() == list(range(2001, 2021))
    assert len(as_table(path).frame) == 21


def test_dropping_one_row_does_not_let_a_total_in(save):
    path = save(pd.concat(SUMMARISED["any label"]).to_csv() + "#s20,900,700\n")
    assert len(as_data(path, drop_rows=23).frame) == 20
    assert len(as_data(path, drop_rows="23,none").frame) == 21
    with pytest.raises(InputError, match="add 22 to"):
        as_data(path, drop_rows=[2, 23])


def test_a_total_that_the_user_keeps_is_named():
    data = as_data(pd.concat(SUMMARISED["any label"]), drop_rows="none")
    assert len(data.frame) == 21 and "kept row Total sales" in data.notices[0]
