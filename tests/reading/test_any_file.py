"""A random table, saved in a random way, reads as the clean one or is refused: never otherwise."""

import csv
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testimator import InputError
from testimator.reading.files import as_data

NAMES = ["x", "y", "dose", "body mass", "größe", "Q1", "cost ($)", "a.b", "total", "mean", "m", "n"]
LEVELS = ["F", "L", "m", "kg", "Average", "all", "New York", "a, b", "p;q", "Åre", 'say "no"']
CASES = ["SD", "ALL", "Average", "Mean", "Total Wine", "N", "Max", "Overall", "Sum"]
SUMMARIES = ["Total", "Total sales", "Yhteensä", "Sous-total", "World", "zz9", "", "Mean"]
TITLES = ["Results", "Table 3", "Admissions by sex, all sites", "Survey; wave 2", "# by hand, 2024"]
NOTES = ["Source: a lab, 2024", "Figures are provisional", "# end of file", "Note: see the text"]
OPTIONS = "`(header|separator|decimal|drop_rows|missing|sheet)`"


def pick(rng, options):
    return options[rng.integers(len(options))]


def random_table(rng):
    n = pick(rng, [6, 8, 12, 20, 50])
    makers = [
        lambda: rng.normal(50, 10, n).round(1),
        lambda: rng.normal(0, 3, n).round(pick(rng, [2, 4, 12])),
        lambda: rng.lognormal(6, 1, n).round(2),
        lambda: rng.poisson(pick(rng, [8, 300]), n).astype(float),
    ]
    columns = [pick(rng, makers)() for _ in range(rng.integers(2, 5))]
    if rng.random() < 0.3:
        columns.append(rng.integers(0, 2, n).astype(float))
    if rng.random() < 0.3:
        columns[-1][rng.integers(n)] = np.nan
    if rng.random() < 0.5:
        columns.insert(rng.integers(len(columns) + 1), rng.choice(rng.choice(LEVELS, 3), n))
    if rng.random() < 0.6:
        labels = [f"s{number}" for number in range(n)]
        labels[pick(rng, [0, -1, n // 2])] = pick(rng, CASES + ["s99"] * 9)
        columns.insert(0, labels)
    return pd.DataFrame(dict(zip(rng.choice(NAMES, len(columns), False), columns, strict=True)))


def with_summaries(rng, frame):
    """The rows, as lists of cells."""
    rows, label = frame.to_numpy(object).tolist(), pick(rng, SUMMARIES)

    def summary(part, statistic="sum", label=label):
        numbers = part.select_dtypes("number").agg(statistic).round(12 if statistic == "sum" else 4)
        return [numbers.get(name, "" if place else label) for place, name in enumerate(frame)]

    half = len(rows) // 2
    upper, lower = frame[:half], frame[half:]
    arrangements = [
        lambda: rows,
        lambda: [*rows, summary(frame)],
        lambda: [summary(frame), *rows],
        lambda: [*rows[:half], summary(frame), *rows[half:]],
        lambda: [*rows, summary(frame), summary(frame, "mean", "Ø"), summary(frame, "std", "s")],
        lambda: [*rows, summary(frame, "mean")],
        lambda: [*rows[:half], summary(upper), *rows[half:], summary(lower)],
        lambda: [*rows[:half], summary(upper), *rows[half:], summary(lower), summary(frame)],
    ]
    return pick(rng, arrangements + arrangements[:1] * 3)()


def as_text(rng, rows):
    separator = pick(rng, [",", ",", ";", "\t", "|", " "])
    decimal = pick(rng, ".,") if separator != "," else "."
    absent = pick(rng, ["", "NA", "#N/A", "."]) if separator != " " else "NA"

    def cell(value):
        if isinstance(value, str):
            return value or (absent if separator == " " else "")
        return (
            absent
            if np.isnan(value)
            else repr(float(value)).removesuffix(".0").replace(".", decimal)
        )

    text = io.StringIO()
    quoting = pick(rng, [csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    padding = [""] * (separator != " " and pick(rng, [0, 0, 0, 1, 2]))
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerows([*map(cell, row), *padding] for row in rows)
    lines = text.getvalue().splitlines()
    for extra in "", "# checked":
        if rng.random() < 0.3:
            lines.insert(rng.integers(len(lines)), extra)
    if rng.random() < 0.5:
        lines = [pick(rng, TITLES), *[""] * rng.integers(2), *lines]
    if rng.random() < 0.3:
        lines += [*[""] * rng.integers(2), pick(rng, NOTES)]
    ending = pick(rng, ["\n", "\r\n", "\r"])
    return ending.join(lines).encode(pick(rng, ["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def as_workbook(rng, rows):
    book, content, margin = openpyxl.Workbook(), io.BytesIO(), [None] * rng.integers(2)
    above = pick(rng, [[], [[pick(rng, TITLES)]], [[pick(rng, TITLES)], []]])
    for row in [*above, *rows, *pick(rng, [[], [[], [pick(rng, NOTES)]]])]:
        book.active.append(margin + [None if pd.isna(cell) else cell for cell in row])
    book.save(content)
    return content.getvalue()


def outcome(seed, save):
    """Whether the file is read, and right; an assertion fails if it is read wrong."""
    rng = np.random.default_rng(seed)
    frame = random_table(rng)
    rows = [list(frame), *with_summaries(rng, frame)]
    is_book = rng.random() < 0.15
    path = save(as_workbook(rng, rows), "t.xlsx") if is_book else save(as_text(rng, rows))
    try:
        data = as_data(path)
        for name, column in frame.items():
            if column.dtype.kind == "f":
                np.testing.assert_allclose(data.numbers(name), column, 1e-14, err_msg=str(seed))
            else:
                assert list(data.labels(name)) == list(column), seed
    except InputError as error:
        assert re.search(OPTIONS, str(error)), seed
        return False
    assert data.names == list(frame), seed
    assert len(rows) == len(frame) + 1 or "summarised" in " ".join(data.notices), seed
    return True


def test_a_table_is_read_right_or_refused(save):
    assert np.mean([outcome(seed, save) for seed in range(250)]) > 0.85


def test_clean_data_lose_no_row_and_raise_no_doubt():
    for seed in range(200):
        frame = random_table(np.random.default_rng(seed)).select_dtypes("number")
        assert len(as_data(frame).frame) == len(frame)


PIECES = [
    *',;\t|" #\n\n\n\r.-=\x1f\x0c\u2028',
    "1",
    "2,5",
    "0.5",
    "x",
    "y",
    "NA",
    "Total",
    "é",
    "2020",
]
GIVEN = st.fixed_dictionaries(
    {},
    optional={
        "header": st.sampled_from(["none", 1, 2, 3]),
        "separator": st.sampled_from([",", ";", "tab", "space"]),
        "decimal": st.sampled_from(".,"),
        "missing": st.sampled_from(["x", "1"]),
        "drop_rows": st.sampled_from(["none", 1, "2,3"]),
    },
)


def rows_named(notices):
    spans = re.findall(r"(\d+)(?:-(\d+))?", " ".join(notices))
    return {row for first, last in spans for row in range(int(first), int(last or first) + 1)}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "data.csv"


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join), GIVEN)
def test_any_text_is_refused_or_has_each_line_used_or_named(path, text, options):
    path.write_bytes(text.encode())
    try:
        data = as_data(path, **options)
    except InputError:
        return
    lines = enumerate(re.split("\r\n|\r|\n", text), 1)
    filled = {number for number, line in lines if re.search(r"\w", line)}
    unaccounted = filled - set(data.frame.index) - rows_named(data.notices)
    assert '"' in text or len(unaccounted) <= data.has_header
