import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from testimator import InputError
from testimator.reading import numerals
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
    "ruler": CLEAN.replace("y\n", "y\n----------\n"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "no units": CLEAN.replace("y\n", "y\n,-,-\n"),
    "Markdown": "|name|größe|y|\n|---|---|---|\n|u|1.5|1200|\n|v w|-2.25|30|\n|x|0.125|4|\n",
    "joined files": CLEAN.replace("x,", "name,größe,y\nx,"),
    "facts above": "Year,2024,\nSite,Oslo,\n\n" + CLEAN,
    "commented header": "# " + CLEAN,
    "NumPy's header": '# made today\n# name größe y\nu 1.5 1200\n"v w" -2.25 30\nx 0.125 4\n',
    "questions below": CLEAN.replace("y\n", "y\nWho is it?,How tall?,How much?\n"),
    "space before a quotation": 'name, größe, y\nu, 1.5, "1,200"\nv w, -2.25, 30\nx, 0.125, 4\n',
    "a tab among spaces": 'name größe\ty\nu 1.5\t1200\n"v w" -2.25\t30\nx 0.125\t4\n',
    "line break in a cell": CLEAN.replace("v w", '"v\nw"'),
}


def columns(path):
    data = read(path)
    return data.names, list(data.labels("name")), [list(data.numbers(n)) for n in ("größe", "y")]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them(save, content):
    assert columns(save(content)) == columns(save(CLEAN, "clean.csv"))


def test_an_empty_line_in_a_single_column_is_a_missing_value(save):
    assert list(np.isnan(read(save('y\n1\n2\n""\n4\n5\n6\n')).numbers("y"))) == [0, 0, 1, 0, 0, 0]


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
        ("drug,40,10\nplacebo,20,30\nnone,22,28\n", "set `header` to 1 or to none"),
        ("g,y\na,1\nb,2\n#c,900\nd,3\n", "add 4 to `drop_rows`"),
        ('g,y\na,1\n",2\nb,3\n",4\nc,5\n', "row 3: a quotation runs on to row 5"),
        ("x,y\n1,2\n2,***\n3,5\n", "row 3, column 'y'.*`missing`"),
        ("x\ty\n1\t2.5\n2\t3,5\n3\t4.5\n", "row 3, column 'y': '3,5' has another decimal mark"),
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


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("sex,hand\nF,L\nM,R\nF,R\n", ["sex", "hand"], 3),
        ("g,h\nm,kg\nu,v\nw,z\n", ["g", "h"], 3),
        ("sex,hand\nF,L\n\nM,R\nF,R\nM,L\n", ["sex", "hand"], 4),
        ("sex,hand\n\n" + "F,L\nM,R\nF,R\n" * 3, ["sex", "hand"], 9),
        ("A survey, at last\n\nsex,hand\n" + "F,L\nM,R\nF,R\n" * 3, ["sex", "hand"], 9),
        ("F,L\nM,R\nF,R\nM,L\n", ["V1", "V2"], 4),
        ("a,u,12\na,v,3\nb,u,20\nb,v,9\n", ["V1", "V2", "V3"], 4),
        ("s0,43.4,40.0\ns1,45.6,30.9\ns2,38.3,26.8\n", ["V1", "V2", "V3"], 3),
        ("By sex, all sites\nSex,2019,2020\nF,400,300\nM,200,150\n", ["Sex", "2019", "2020"], 2),
        ("By sex\nSex 2019 2020\nF 400 300\nM 200 150\n", ["Sex", "2019", "2020"], 2),
        ("2019,2020\n400,300\n200,150\n", ["2019", "2020"], 2),
        ("age,<18,18-64\nF,4,3\nM,2,15\n", ["age", "<18", "18-64"], 2),
        ("cyl,4,6,8\nF,4,3,9\nM,2,15,1\n", ["cyl", "4", "6", "8"], 2),
        (",10,20\nF,4,3\nM,2,15\n", ["Unnamed: 0", "10", "20"], 2),
        ("0,1,2\n0.5,0.1,2.5\n0.7,1.1,3.2\n", ["0", "1", "2"], 2),
        ('"";"g";"h"\n"1";"a";"u"\n"2";"b";"u"\n"3";"a";"v"\n', ["Unnamed: 0", "g", "h"], 3),
        ('x,y,tags\n0,0.5,"red;blue"\n1,2.5,"red"\n2,4.5,"red;blue"\n', ["x", "y", "tags"], 3),
        ("x,y,tags\n0,0.5,red;blue\n1,2.5,red;tan\n2,4.5,red;blue\n", ["x", "y", "tags"], 3),
        ('x,"weight\n(kg)",y\n0,0.2,0.1\n1,1.4,0.3\n', ["x", "weight (kg)", "y"], 2),
        (
            "# Please credit us\n#\n#   mean\n 1 8.4 5.4 2\n 2 7.4 5.8 3\n",
            ["V1", "V2", "V3", "V4"],
            2,
        ),
        ("colour,y\n#ff0000,1\n#00ff00,2\n#0000ff,4\n", ["colour", "y"], 3),
        ("#,g,y\n1,a,5\n2,b,7\n3,a,4\n", ["#", "g", "y"], 3),
        ("x,y,note\n1,5\n2,7\n3,4\n4,1,odd\n", ["x", "y", "note"], 4),
        ("x,y\nNA,NA\n1,5\n2,7\n3,4\n", ["x", "y"], 4),
        ("g,y\na,none\nb,5\na,7\nb,4\n", ["g", "y"], 4),
        ("g,y\na,refused\nb,5\na,7\nb,4\n", ["g", "y"], 4),
        ("who,y\nAnn,refused\nBo,5\nCy,7\nDi,4\n", ["who", "y"], 4),
        ("who,x,y\nAnn,1,2\nBo,n.d.,n.d.\nCy,7,3\nDi,4,8\n", ["who", "x", "y"], 4),
        ("g,y\n£,1\n".encode(), ["g", "y"], 1),
    ],
)
def test_the_header_is_found_and_no_case_is_lost(save, content, names, rows):
    data = read(save(content))
    assert (data.names, len(data.frame)) == (names, rows)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_short_and_lopsided_text_is_decoded(save, encoding):
    assert read(save("g,y\n£,1\n".encode(encoding))).frame.g.tolist() == ["£"]
    content = "g,y\n" + "Å,1\nÖ,2\nÄ,3\n" * 100
    assert set(read(save(content.encode(encoding))).labels("g")) == set("ÅÖÄ")


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("a,40,10\nb,20,30\n", {"header": "none"}, {"V2": [40, 20]}),
        ("a,40,10\nb,20,30\n", {"header": "1"}, {"40": [20]}),
        ("p,q\n1,2\n3,4\nx,y\n5,6\n", {"header": 4}, {"y": [6]}),
        ("x:y\n1:2\n3:4\n", {"separator": ":"}, {"y": [2, 4]}),
        ("x y\tz\n1 200\t2\n", {"separator": "tab"}, {"x y": [1200]}),
        ("x;y\n1;1.709\n2;490\n", {"decimal": ","}, {"y": [1709, 490]}),
        ("x;y\n1;1.709\n2;490\n", {"decimal": "."}, {"y": [1.709, 490]}),
        ('x,y\n1,"1,234"\n2,"5,678"\n', {"decimal": "."}, {"y": [1234, 5678]}),
        ("x,y\n1,***\n2,-99.0\n3,5\n", {"missing": ["***", -99]}, {"y": [np.nan, np.nan, 5]}),
        ("x,y\n1,2\nno,such,row\n3,4\n5,6\n", {"drop_rows": "3,5"}, {"y": [2, 4]}),
        ("g,y\na,1\nb,2\n#c,900\n", {"drop_rows": "none"}, {"y": [1, 2, 900]}),
    ],
)
def test_options_settle_what_is_in_doubt(save, content, options, expected):
    data = read(save(content), **options)
    np.testing.assert_equal({name: data.numbers(name) for name in expected}, expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header": 0}, "header, unless it is none, must be"),
        ({"header": 9}, "row 9 is empty"),
        ({"separator": "ab"}, "separator must be one mark"),
        ({"decimal": ";"}, "decimal must be one of"),
        ({"drop_rows": "7"}, "no such row"),
        ({"drop_rows": "2-3"}, "list their numbers"),
        ({"sheet": "data"}, "a text file has no use for `sheet`"),
    ],
)
def test_options_that_cannot_apply_are_refused(save, options, message):
    with pytest.raises(InputError, match=message):
        read(save(CLEAN), **options)


def test_a_notice_names_each_line_that_is_not_used(save):
    data = read(save("Title\n# one\nx,y,z\ncm,kg,s\n1,2,3\n# two\n4,5,6\n\nSource: us\n"))
    assert list(data.frame.index) == [5, 7] and data.comments == ["one", "two"]
    assert data.notices == [
        "Skipped rows 1, 4, above the data. The headings are in row 3.",
        "Skipped the comments in rows 2, 6.",
        "Skipped row 9, the text below the table.",
    ]


@pytest.mark.parametrize(
    ("content", "name", "values"),
    [
        ("dose,10,20\nyes,12,7\nno,5,16\n", "20", [7, 16]),
        ("Dose (mg),5,10,50\nyes,12,7,3\nno,5,16,7\n", "50", [3, 7]),
        ("sex\\week,10,20\nF,12,7\nM,5,16\n", "10", [12, 5]),
        ("rat,5,10,30\na,1.5,2.1,3.3\nb,1.2,2.7,3.9\nc,0.4,2.2,4.1\n", "5", [1.5, 1.2, 0.4]),
        ("g,y\na,1\nb,2\n#5 Mill,9\nd,3\n", "y", [1, 2, 9, 3]),
        ("g,x,y\n(1),(2),(3)\na,4,5\nb,6,7\n", "y", [5, 7]),
        ("g,x,y\n1,2,3\n" + "a,4.5,500\nb,6.1,700\n" * 6, "y", [500, 700] * 6),
        ("g,x,z,y\nA,1,2,3\n" + "a,4.5,0.2,500\nb,6.1,0.4,700\n" * 6, "y", [500, 700] * 6),
        ("x,z,y\n1,2,3\n" + "4,5,6\n7,8,9\n" * 6, "y", [3] + [6, 9] * 6),
        ("g\ty\na\t3,750\nb\t950\n", "y", [3750, 950]),
        ("Trial 3, May\ng y\na 2,5\nb 3,5\nc 4,25\n", "y", [2.5, 3.5, 4.25]),
        (
            "Sales, by site\ng x y\na 1,5 2,5\nb 3,5 7\nc 4 1,2\nSource: us, 2020\n",
            "x",
            [1.5, 3.5, 4],
        ),
        ("100 200,5\n102 300,5\n103 400,25\n", "V2", [200.5, 300.5, 400.25]),
        ("site no,y\na 1,5\nb 2,7\nc 1,12\n", "y", [5, 7, 12]),
    ],
)
def test_where_one_reading_fits_nothing_is_asked(save, content, name, values):
    assert list(read(save(content)).numbers(name)) == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("day,10,20\nnight,12,7\ndusk,5,16\n", "`header`"),
        ("g,y\n1a,1\n2a,2\n#3a,9\n4a,3\n", "`drop_rows`"),
        ("g\ty\na\t3,750\nb\t2\n", "`decimal`"),
        ("a 2,5\nb 3,5\nc 4,25\n", "`separator`"),
        ("x:y\n1:2\n3:4\n", "`separator`"),
        ("g,y\na,5%\nb,7.5%\n", "remove the % from each cell"),
    ],
)
def test_where_two_readings_fit_the_remedy_is_named(save, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content)).numbers("y")


def test_labels_in_another_encoding_stay_different(save):
    content = "g,y\n、,1\n。,2\n漢,3\n社,4\n七,5\n".encode("shift_jis") + b"\x81,6\n\x8d,7\n"
    assert len(set(read(save(content)).labels("g"))) == 7
