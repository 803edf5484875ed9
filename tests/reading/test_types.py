"""Columns get their types from a file's cells, or keep those of a frame, workbook or package."""

import datetime
import decimal
import pickle

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
from pytest import approx

from testimator import InputError, regression, table
from testimator.reading.files import as_data

CYLINDERS = ["4", "6", "8", None] * 6
Y = np.random.default_rng(0).standard_normal(24)


@pytest.mark.parametrize("true_false", [("TRUE", "FALSE"), ("True", "False"), ("true", "false")])
def test_true_and_false_are_logical(save, true_false):
    data = as_data(save("treated,y\n{},1\n{},2\nNA,5\n,4\n".format(*true_false)))
    assert data.is_logical("treated") and not data.is_numeric("treated")
    np.testing.assert_equal(data.numbers("treated"), [1, 0, np.nan, np.nan])


def test_classes_such_as_under_25_are_levels(save):
    data = as_data(save("age,x\n<25,<5\n25-29,7\n30-35,9\n>35,6\n"))
    assert not data.is_numeric("age") and data.is_numeric("x")


def test_codes_that_spell_one_number_are_different_labels(save):
    data = as_data(save("plot,id,dose\n1.1,01,2\n1.10,001,2.0\n1.2,02,-0\n,01,0\n"))
    data = pickle.loads(pickle.dumps(data))
    assert list(data.labels("plot").categories) == ["1.1", "1.10", "1.2"]
    assert list(data.labels("id")) == ["01", "001", "02", "01"]
    assert list(data.labels("dose")) == [2, 2, 0, 0]
    assert data.numbers("plot")[:3] == approx([1.1, 1.1, 1.2])


@pytest.mark.parametrize(
    ("name", "values", "is_label"),
    [
        ("obs", range(1, 9), True),
        ("lfd", range(8), True),
        ("patient_id", [7, 3, 19, 4, 8, 12, 1, 30], True),
        ("id", [1, 1, 2, 2, 3, 3, 4, 4], False),
        ("x", range(1, 9), False),
        ("week", range(1, 9), False),
        ("weight", [7, 3, 19, 4, 8, 12, 1, 30], False),
    ],
)
def test_row_numbers_only_label_the_rows(name, values, is_label):
    assert as_data({name: values}).is_row_label(name) == is_label


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame({"g": pl.Series(CYLINDERS, dtype=pl.Categorical), "y": Y}),
        pl.DataFrame({"g": pl.Series(CYLINDERS, dtype=pl.Enum(["4", "6", "8"])), "y": Y}),
        pl.DataFrame({"g": CYLINDERS, "y": Y}),
        pa.table({"g": pa.array(CYLINDERS).dictionary_encode(), "y": Y}),
        pa.table({"g": pa.array([4, 6, 8, None] * 6).dictionary_encode(), "y": Y}),
        pa.table({"g": pa.array(CYLINDERS).dictionary_encode(), "y": Y}).to_pandas(
            types_mapper=pd.ArrowDtype
        ),
        pd.DataFrame({"g": pd.Categorical(CYLINDERS), "y": Y}),
        pd.DataFrame({"g": CYLINDERS, "y": Y}),
    ],
)
def test_a_frames_factors_stay_factors_and_nulls_are_missing(frame):
    decision = regression(frame, "y ~ g", "y ~ 1")
    assert decision.n == 18 and decision.test["df"][0] == 2


@pytest.mark.parametrize("backend", ["pyarrow", "numpy_nullable"])
def test_other_backends_are_as_numpy(backend):
    frame = pd.DataFrame({"g": [1, 2, 3, None] * 6, "h": [1, 2, 2] * 8, "b": Y > 0, "y": Y})
    other = frame.convert_dtypes(dtype_backend=backend)
    for analyse in (
        lambda data: regression(data, "y ~ factor(g) + h + b", "y ~ 1"),
        lambda data: table(data, "g", "h", alpha=1),
    ):
        assert analyse(other).loss_full == approx(analyse(frame).loss_full)
    assert other.dtypes.equals(frame.convert_dtypes(dtype_backend=backend).dtypes)


def test_decimals_dates_and_flags_with_nulls():
    day = datetime.date(2024, 1, 31)
    columns = {"d": [decimal.Decimal("1.5"), None], "t": [day, None], "b": [True, None]}
    for frame in pl.DataFrame(columns), pa.table(columns):
        assert [dtype.kind for dtype in as_data(frame).frame.dtypes] == ["f", "M", "b"]


def test_missing_and_drop_rows_apply_to_a_frame():
    frame = pd.DataFrame({"y": [1, -99, 3, 4], "g": list("ab?a")}, list("pqrs"))
    data = as_data(frame, missing=[-99, "?"], drop_rows="s")
    assert (
        data.frame.isna().to_numpy().tolist() == [[0, 0], [1, 0], [0, 1]] and frame.y.min() == -99
    )
    with pytest.raises(InputError, match="no use for `header`"):
        as_data(frame, header=2)


LABELS = {"g": {1: "low", 2: "mid", 3: "high"}, "age": {99: "refused"}}


@pytest.mark.parametrize("suffix", [".dta", ".sav"])
def test_labelled_values_are_factors(tmp_path, suffix):
    frame = pd.DataFrame({"g": [3, 1, 2, np.nan] * 6, "age": [*range(30, 53), 99], "y": Y})
    write = pyreadstat.write_dta if suffix == ".dta" else pyreadstat.write_sav
    write(frame, str(path := tmp_path / f"survey{suffix}"), variable_value_labels=LABELS)
    data = as_data(path)
    assert list(data.labels("g").categories) == ["low", "mid", "high"]
    assert data.is_numeric("age") and "99 (refused)" in data.notices[0]
    assert np.isnan(as_data(path, missing=99).numbers("age")[-1])
    decision = regression(path, "y ~ g", "y ~ 1")
    assert decision.test["statistic"] == approx(
        regression(frame, "y ~ factor(g)", "y ~ 1").test["statistic"]
    )


def test_parquet_keeps_its_types(tmp_path):
    frame = pd.DataFrame({"g": pd.Categorical(CYLINDERS, ["8", "6", "4"]), "b": Y > 0, "y": Y})
    frame.rename_axis("case").rename("c{}".format).to_parquet(tmp_path / "t.parquet")
    data = as_data(tmp_path / "t.parquet")
    assert data.names == ["case", "g", "b", "y"] and data.is_logical("b")
    assert list(data.labels("g").categories) == ["8", "6", "4"] and (data.numbers("y") == Y).all()


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n" * 40])
@pytest.mark.parametrize("suffix", [".parquet", ".dta", ".sav", ".xlsx", ".xls"])
def test_a_file_that_is_not_what_it_says_is_refused(save, suffix, content):
    with pytest.raises(InputError, match="cannot be"):
        as_data(save(content, f"data{suffix}"))


@pytest.fixture
def workbook(tmp_path):
    def workbook(hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
        book.active = len(sheets) - 1
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def test_the_cells_of_a_workbook_keep_their_types(workbook):
    rows = [
        ["A title"],
        [None, "day", "ok", "x", "typed as text", "code", "g"],
        [None, datetime.date(2024, 1, 2), True, 1.234, "1,5", "01", 'a "b"\tc'],
        [None, datetime.date(2024, 2, 1), False, "n/a", "2,25", "001", "d;e"],
        [None, datetime.datetime(2024, 3, 4, 12), None, 0.1 + 0.7, "3", "02", "d;e"],
    ]
    data = as_data(workbook(data=rows))
    assert "".join(dtype.kind for dtype in data.frame.dtypes) == "MbffiO"
    assert data.numbers("x") == approx([1.234, np.nan, 0.1 + 0.7], rel=1e-15, nan_ok=True)
    assert list(data.numbers("typed as text")) == [1.5, 2.25, 3]
    assert len(data.labels("code").categories) == 3 and list(data.frame.index) == [3, 4, 5]


def test_the_sheet_is_the_first_visible_one_with_data_or_is_asked_for(workbook):
    def rows(count):
        return [["x", "y"], *([i * i % 17, i % 5 + 20] for i in range(count))]

    cover = [["Our study"], ["Year", 2024]]
    assert len(as_data(workbook(cover=cover, data=rows(30), summary=rows(8))).frame) == 30
    assert len(as_data(workbook(["old"], old=rows(20), data=rows(30))).frame) == 30
    with pytest.raises(InputError, match="'summary' or 'data'; name one in `sheet`"):
        as_data(path := workbook(summary=rows(8), data=rows(30)))
    assert len(as_data(path, sheet="Summary").frame) == 8
    with pytest.raises(InputError, match="the sheets are summary, data"):
        as_data(path, sheet="raw")


def test_a_fuller_sheet_of_other_columns_is_passed_over(workbook):
    sites = [["site", "area", "height"], *([f"s{i}", i % 7, i % 11] for i in range(90))]
    cases = [["site", "x", "y"], *([f"s{i}", i * i % 17, i % 5 + 20] for i in range(12))]
    data = as_data(workbook(cases=cases, sites=sites))
    assert len(data.numbers("y")) == 12
    with pytest.raises(InputError, match="if the data are in sites, set `sheet`"):
        data.numbers("area")


@pytest.mark.parametrize(
    ("numbers", "options", "value"),
    [([4100, 2900], {}, 3750), ([4.1, 2.9], {}, 3.75), ([4100.5, 2900], {"decimal": ","}, 3.75)],
)
def test_text_among_a_workbooks_numbers_is_of_their_size(workbook, numbers, options, value):
    path = workbook(data=[["g", "y"], *zip("abc", [*numbers, "3,750"], strict=True)])
    assert list(as_data(path, **options).numbers("y")) == [*numbers, value]


def test_text_that_fits_a_workbooks_numbers_both_ways_is_asked_about(workbook):
    with pytest.raises(InputError, match="`decimal`"):
        as_data(workbook(data=[["g", "y"], ["a", 2], ["b", 5000], ["c", "3,750"]])).numbers("y")
