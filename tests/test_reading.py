import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from testimator import InputError
from testimator.reading import numerals
from testimator.reading.clock import of as clock
from testimator.reading.files import read

CLEAN = "name,größe,y\nu,1.5,1200\nv w,-2.25,30\nx,0.125,4\n"
SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": "name;größe;y\nu;1,5;1.200\nv w;-2,25;30\nx;0,125;4\n",
    "quoted thousands": CLEAN.replace("1200", '"1,200"'),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": 'name   größe y\nu  1.5  1200\n"v w" -2.25 30\n x 0.125\t4\n',
    "UTF-8 mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": "Results, 2024\n\n" + CLEAN,
    "title of three parts": "Results, by name, 2024\n" + CLEAN,
    "two headers": "about,measured,measured\n" + CLEAN,
    "padded title": "My results,,\n,,\n" + CLEAN,
    "separator hint": "sep=,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "comments": "# one\n# two, three\n" + CLEAN.replace("x,", "# four\nx,"),
    "footnote": CLEAN + "\nSource: a survey\n",
    "units": CLEAN.replace("y\n", "y\n,cm,(euros)\n"),
    "trailing commas": CLEAN.replace("\n", ",\n").replace("y,", "y"),
    "footnote with a comma": CLEAN + "Source: a lab, 2024\n",
    "padding": CLEAN.replace(",", " , "),
    "minus sign": CLEAN.replace("-", "\u2212"),
    "line break in a cell": CLEAN.replace("v w", '"v\nw"'),
}


def columns(path):
    data = read(path)
    return data.names, list(data.labels("name")), [list(data.numbers(n)) for n in ("größe", "y")]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(save, content):
    assert columns(save(content)) == columns(save(CLEAN, "clean.csv"))


def test_a_large_file_is_read_in_pieces_to_the_same_columns(save, monkeypatch):
    rows = [f"{i};{i},25;0,{'0' * (i % 20)}1234567890123;{i % 7 or ''}" for i in range(300)]
    path = save("\n".join(["a;b;c;d", *rows, "300;NA;1;seven"]))
    whole = read(path).frame
    monkeypatch.setattr("testimator.reading.text.SMALL_BYTES", 3000)
    pd.testing.assert_frame_equal(read(path).frame, whole, check_dtype=False, check_exact=True)


def test_an_empty_line_in_a_single_column_is_a_missing_value(save):
    assert list(np.isnan(read(save('y\n1\n2\n""\n4\n5\n6\n')).numbers("y"))) == [0, 0, 1, 0, 0, 0]


def test_a_workbook_with_a_title(save, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.read_csv(save(CLEAN)).to_excel(book, startrow=2, startcol=1, index=False)
        book.sheets["Sheet1"]["A1"] = "A title"
    assert columns(tmp_path / "book.xlsx") == columns(save(CLEAN))


def test_headers_of_r_and_of_one_column(save):
    assert list(read(save('"a" "b"\n"1" 5 6\n"4" 7 8\n')).numbers("b")) == [6, 8]
    assert list(read(save("A title\ny\n1,5\n2,25\n3,5\n")).numbers("y")) == [1.5, 2.25, 3.5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("x,y\n", "no rows"),
        (b"\x89PNG\x00\x00\x01\x00\xff", "not text"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "row 3: has 3 cells"),
        ("x z y\n1 2 3\n4 5\n6 7 8\n", "row 3: has 2 cells"),
        ('x,y\n1,"1,234"\n2,"5,678"\n', "may mark decimals or thousands"),
        ('x,y\n1,2\n"3,4\n5,6\n', "never closed"),
        ("x;y\n1;1.709\n2;490\n", "'1.709' may mark decimals or thousands"),
        ('x\ty\n1\t2\n3\t"\n5\t6\n', "row 3: a quotation is never closed"),
        ("1,2\n3,4\n", "no header row"),
    ],
)
def test_what_cannot_be_read_is_named(save, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content)).numbers("y")


@given(st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=5))
def test_grouped_numbers_round_trip(values):
    for mark, swap in (".", {}), (",", str.maketrans(",.", ".,")):
        cells = pd.Series([f"{value:,.4f}".translate(swap) for value in values])
        assert list(numerals.parse(cells, mark)) == approx(values, abs=1e-4)


MONTHS = pd.date_range("1960-11-01", periods=150, freq="MS")
TRADING_DAYS = pd.bdate_range("2023-12-01", periods=153).delete([16, 20, 31])
REGULAR = {
    "years": np.arange(1900, 2050),
    "decimal years": (1949 + np.arange(150) / 12).round(2),
    "yyyymm": MONTHS.strftime("%Y%m"),
    "yyyymmdd": TRADING_DAYS.strftime("%Y%m%d"),
    "month ends": pd.date_range("2020-01-31", periods=150, freq="ME").strftime("%Y-%m-%d"),
    "day first": MONTHS.strftime("%d/%m/%Y"),
    "month first": MONTHS.strftime("%m/%d/%Y"),
    "named months": MONTHS.strftime("%b-%y"),
    "quarters": pd.period_range("1990Q3", periods=150, freq="Q").astype(str),
    "trading days": TRADING_DAYS.strftime("%d.%m.%Y"),
    "weeks": pd.date_range("2020-01-05", periods=150, freq="W").strftime("%B %d, %Y"),
    "every 30 days": pd.date_range("2020-01-01", periods=150, freq="30D").astype(str),
    "week numbers": pd.date_range("2020-01-06", periods=150, freq="7D").strftime("%G%V"),
    "days with offsets": TRADING_DAYS.tz_localize("Europe/Paris").astype(str),
    "hours": pd.date_range("2020-01-05", periods=150, freq="h").astype(str),
}


@pytest.mark.parametrize("times", REGULAR.values(), ids=REGULAR)
def test_regular_times_have_no_gaps(save, times):
    shuffled = pd.DataFrame({"t": times, "place": range(150)}).sample(frac=1, random_state=0)
    data = read(save(shuffled))
    found = clock(data, "t")
    assert list(data.numbers("place")[found.rows]) == list(found.periods) == list(range(150))


def test_a_missing_month_is_a_gap(save):
    assert clock(read(save(pd.DataFrame({"t": MONTHS.delete(7), "y": 1}))), "t").gaps == 1


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([1, 2, 2, 3], "row 4, column 't': the time 2 is repeated from row 3"),
        (["01/02/2020", "02/01/2020", "03/05/2020"], "day and the month"),
        (["2020-01-01", "soon", "2020-01-03"], "row 3, column 't': 'soon'"),
    ],
)
def test_unusable_times_are_named(save, times, message):
    with pytest.raises(InputError, match=message):
        clock(read(save(pd.DataFrame({"t": times, "y": 1}))), "t")
