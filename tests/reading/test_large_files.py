"""A large file takes a quicker way, which must lead to the same table."""

import pickle

import pandas as pd
import pytest

from testimator import InputError
from testimator.reading import text
from testimator.reading.files import as_data

ROWS = [f"s{i % 7},{i * 37 % 1009 / 8},{i % 5 + 1}.1,{1 / (i + 3)!r}" for i in range(600)]
CHANGES = {
    "none": lambda rows: rows,
    "title": lambda rows: ["A title", "", *rows],
    "no header": lambda rows: rows[1:],
    "comments at both ends": lambda rows: ["# a", rows[0], "# b", "# 1, 2, 3, 4", *rows[1:], "# c"],
    "footnote": lambda rows: [*rows, "", "Source: a lab, 2024", ""],
    "padded footnote": lambda rows: [*rows, ",,,", "All is provisional,,,"],
    "semicolons": lambda rows: [row.replace(",", ";").replace(".", ",") for row in rows],
    "spaces": lambda rows: [row.replace(",", "  ") for row in rows],
    "total": lambda rows: [*rows, f"Yhteensä,{sum(i * 37 % 1009 for i in range(600)) / 8},,"],
}
LATE_LINES = [
    "",
    ",,,",
    "# a comment",
    "g,x,plot,y",
    "s1,NA,1.10,0.5",
    "NA,,1.1,0.5",
    "NA,NA,1.1,0.5",
    "s1,<5,1.1,0.5",
    "s1,-99,1.1,***",
    's1,"1,200.5",1.1,0.5',
    '"s\n1",2,1.1,0.5',
    "Åre,2,1.1",
]
CHANGES |= {line: lambda rows, line=line: [*rows[:500], line, *rows[500:]] for line in LATE_LINES}


@pytest.fixture
def as_large(monkeypatch):
    def as_large(path, **options):
        monkeypatch.setattr(text, "SMALL_BYTES", 3000)
        monkeypatch.setattr(text, "PIECE_BYTES", 5000)
        return as_data(path, **options)

    return as_large


@pytest.mark.parametrize(
    "saved", [("\n", "utf-8-sig"), ("\r\n", "cp1252")], ids=["Unix", "Windows"]
)
@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_both_ways_give_one_table(save, as_large, change, saved):
    path = save(saved[0].join(change(["g,x,plot,y", *ROWS])).encode(saved[1]))
    small, large = as_data(path, missing=["***", -99]), as_large(path, missing=["***", -99])
    pd.testing.assert_frame_equal(
        large.frame, small.frame, check_exact=True, check_index_type=False
    )
    for name in small.names[0], small.names[2]:
        pd.testing.assert_extension_array_equal(large.labels(name), small.labels(name))
    assert (large.notices, large.comments) == (small.notices, small.comments)


@pytest.mark.parametrize("change", list(CHANGES)[:7])
def test_a_regular_file_is_not_read_by_lines(save, as_large, monkeypatch, change):
    monkeypatch.delattr(text, "_read_by_lines")
    assert len(as_large(save("\n".join(CHANGES[change](["g,x,plot,y", *ROWS])))).frame) == 600


@pytest.mark.parametrize(
    ("line", "message"),
    [("s1,1,2,3,4", "row 502: has 5 cells"), ('s1,1,2,"3', "row 502: a quotation is never")],
)
def test_a_fault_far_down_is_named(save, as_large, line, message):
    with pytest.raises(InputError, match=message):
        as_large(save("\n".join(["g,x,plot,y", *ROWS[:500], line, *ROWS[500:]])))


@pytest.mark.parametrize("separator", [",", " "])
def test_a_late_spelling_is_a_level_of_its_own(save, as_large, separator):
    plots = [f"{i}.1" for i in range(1, 600)] + ["1.10", "1.1"]
    content = "y,plot\n" + "".join(f"{i % 3},{plot}\n" for i, plot in enumerate(plots))
    data = pickle.loads(pickle.dumps(as_large(save(content.replace(",", separator)))))
    assert "plot" in data.unspelt
    assert list(data.labels("plot")) == plots
