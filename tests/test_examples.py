"""example.yaml means what the same words mean on the command line; its claims are judged."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

from testimator import InputError, cli, examples, schemas
from testimator.pipeline import reference, stated
from testimator.pipeline.step import Step
from testimator.saving import write_text

MODELS = "full: y ~ x + c + factor(k)\nreduced: y ~ x\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(1)
    columns = {"c": ["NO", "SE", "null"] * 8, "k": ["010", "8"] * 12, "no": rng.permutation(24)}
    frame = pd.DataFrame(columns | {name: rng.normal(size=24).round(3) for name in "xy"})
    frame.to_csv("data.csv", index=False)
    frame[:3].to_csv("new.csv", index=False)
    frame.assign(y=["***", *frame.y[1:]]).to_csv("stars.csv", index=False)
    frame.to_csv("commas.csv", index=False, sep=";", decimal=",")
    with pd.ExcelWriter("book.xlsx") as book:
        frame[:12].to_excel(book, sheet_name="2019", index=False)
        frame.to_excel(book, sheet_name="010", index=False, startrow=2)
    for name in "full-1", "full-2", "reduced":
        pd.DataFrame(rng.normal(size=(200, 2)), columns=["a", "b"]).to_csv(
            f"{name}.csv", index=False
        )
    return tmp_path


def load(text):
    Path("example.yaml").write_text(text)
    return examples.load(Path("example.yaml"))


@pytest.mark.parametrize(
    ("data", "lines", "switches"),
    [
        ("data.csv", "n0: 1:10:5", "--n0 1:10:5"),
        ("data.csv", "n0: {from: 1, to: 1e1, points: 5}", "--n0 1:10:5"),
        ("data.csv", "n0: [1e-4, 010]", "--n0 1e-4,010"),
        (
            "data.csv",
            "loss: control\nat: {x: 1, c: NO, k: 010}",
            "--loss control --at x=1,c=NO,k=010",
        ),
        (
            "data.csv",
            "loss: control\nat: {x: 1, c: null, k: 8}",
            "--loss control --at x=1,c=null,k=8",
        ),
        ("data.csv", "order-by: no\nsource: 2020-01-01\nn0: null\nat:", "--order-by no"),
        ("data.csv", "loss: Prediction", "--loss Prediction"),
        ("data.csv", "drop_rows: [3, 5]", "--drop-rows 3,5"),
        ("data.csv", "predict: new.csv", "--predict new.csv"),
        ("stars.csv", "missing: '***'", "--missing ***"),
        ("commas.csv", "separator: ;\ndecimal: ','", "--separator ; --decimal ,"),
        ("book.xlsx", "sheet: 010\nheader: 3", "--sheet 010 --header 3"),
    ],
)
def test_the_words_mean_what_they_do_in_the_command(folder, capsys, data, lines, switches):
    models = ["--full", "y ~ x + c + factor(k)", "--reduced", "y ~ x"]
    assert cli.main(["regression", data, *models, *shlex.split(switches), "--json"]) == 0
    example = load(f"kind: regression\ndata: {data}\n{MODELS}{lines}")
    assert examples.analyse(example).to_dict() == json.loads(capsys.readouterr().out)
    assert len(examples.rows_read(example)) >= 22


def test_a_pattern_names_files_as_in_a_shell(folder):
    example = load("kind: draws\nfull: full-*.csv\nreduced: reduced.csv")
    assert list(map(str, examples.files(example))) == ["full-1.csv", "full-2.csv", "reduced.csv"]


def test_paths_start_from_where_a_linked_folder_really_is(folder):
    Path("study/example").mkdir(parents=True)
    Path("linked").symlink_to("study/example")
    files = schemas.named_files(Path("linked/example.yaml"), ["../data.csv", "own.csv"])
    assert files == [Path("study/data.csv"), Path("linked/own.csv")]


def test_a_script_names_the_ending_that_an_output_needs(folder):
    result = examples.analyse(load(f"kind: regression\ndata: data.csv\n{MODELS}"))
    for name, content, ending in (
        ("table.tex", result.to_frame(), ".csv or .json"),
        ("result.csv", result.to_dict(), ".json"),
        ("figure.csv", result.plot(), "png"),
    ):
        with pytest.raises(InputError, match=f"{name}: .*must end in .*{ending}"):
            Step({}, {}).write(Path(name), content, None, "")


@pytest.mark.parametrize(("word", "meant"), [("yes", True), ("false", False), ("No", False)])
def test_a_switch_is_true_or_false(folder, word, meant):
    assert load(f"kind: check\ndata: d\nmodel: y ~ x\nunordered: {word}")["unordered"] is meant


@settings(derandomize=True, deadline=None)
@given(st.from_regex(r"[\w.][\w.:+-]{0,8}\w|yes|no|off|0x1F|1_0|\.inf", fullmatch=True))
def test_any_plain_word_arrives_as_typed(tmp_path_factory, word):
    path = tmp_path_factory.getbasetemp() / "words.yaml"
    path.write_text(f"missing: {word}\nat:\n  {word}: {word}\n", encoding="utf-8")
    assert schemas.read_words(path) == {"missing": word, "at": {word: word}}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("data: data.csv\nloss: [fit]", "key 'loss' must be one value"),
        ("data: data.csv\nn0: {from: 1, too: 2}", "unknown key 'n0.too'; did you mean 'to'?"),
        ("data: data.csv\norder-by: a\norder_by: b", "appears twice"),
        ("data: data.csv\nmissing: ***", "may need quotes"),
        ("data: full-*.csv", "takes one file"),
        ("title: none", "key 'data' is missing"),
    ],
)
def test_a_mistake_is_named(folder, lines, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(f"kind: regression\n{MODELS}{lines}")


RESULT = {
    "estimate": {"year": 1829.1514, "gnp": -0.0358, "gnp.deflator": 0.125},
    "models": [{"terms": ["a", "b"], "p": 0.0004}],
    "adequate": False,
    "selected": "full",
    "test": None,
}


def verdict(value, printed, **more):
    claim = {"paper": "P", "claim": "C", "value": value, "printed": printed, **more}
    return stated.judge([claim], RESULT, Path("examples/e/example.yaml"))[0].verdict


@pytest.mark.parametrize(
    ("value", "agreeing", "differing"),
    [
        ("estimate.year", "1829.15 1829 1.83e3 1829.1514", "1829.16 1829.150 1830 1829.1"),
        ("estimate.gnp", "-.036 \N{MINUS SIGN}0.04 -3.6% <0", "0.036 -.035 >0"),
        ("estimate.gnp", "\N{EN DASH}0.036", "\N{EN DASH}0.035"),
        ("estimate.gnp.deflator", "0.12 0.13", "0.120 0.14"),
        ("estimate.gnp.deflator", "<=.125 ≤.125 >=.125 ≥.12", "<.125 >.125 ≤.12 >=.13"),
        ("models.0.p", "<.001 0.000", "<.0001"),
        ("models.0.terms", "a,b", "a"),
        ("adequate", "no false", "true"),
        ("selected", "full", "reduced"),
    ],
)
def test_a_value_agrees_if_it_rounds_to_the_printed_digits(value, agreeing, differing):
    assert {verdict(value, printed) for printed in agreeing.split()} == {"reproduced"}
    assert {verdict(value, printed) for printed in differing.split()} == {"differs"}


def test_a_tolerance_replaces_the_rounding():
    verdicts = [verdict("estimate.year", "1830", tolerance=t) for t in ("1", ".5", ".1%", ".01%")]
    assert verdicts == ["reproduced", "differs"] * 2
    assert verdict("selected", "full", assumptions="A") == "reproduced under an assumption"


@pytest.mark.parametrize(
    ("value", "printed", "message"),
    [
        ("estimate.yaer", "1", "'estimate.yaer' is not in the result; did you mean 'year'?"),
        ("coefficients.year", "1", "did you mean 'estimate.year'?"),
        ("models.1.terms", "1", "'models' has 0"),
        ("estimate", "1", "holds several values"),
        ("test", "1", "has no value"),
        ("estimate.year", "1,829", "must be a number"),
    ],
)
def test_a_claim_that_cannot_be_judged_is_a_mistake(value, printed, message):
    with pytest.raises(InputError, match=f"example.yaml, claim 1: .*{re.escape(message)}"):
        verdict(value, printed)


def test_the_mistakes_of_several_claims_are_named_at_once():
    sound = {"paper": "P", "claim": "C", "value": "selected", "printed": "full", "note": ""}
    claims = [sound, *[sound | {"value": "chosen"}] * 7]
    with pytest.raises(InputError, match=r"yaml, claim 2: .*Also claim 6: .*Also 2 more$"):
        stated.judge(claims, RESULT, Path("examples/e/example.yaml"))


def test_added_claims_do_not_hide_the_others_from_verify(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_text('["claims.csv"]', "results/reference/index.json")
    write_text("id,computed\npaper,1\nshipped/1,2\n", "results/reference/claims.csv")
    write_text("{}", "results/mine/example.json")
    for rows, status, message in (
        ("paper,1\nmine/1,a\nshipped/1,2", 0, "not compared: mine"),
        ("paper,1\nmine/1,a\nshipped/1,3", 1, "row 4, column computed: 3"),
        ("paper,1\nmine/1,2", 1, "the reference has 2 rows"),
        ("paper,1\nanother,1\nshipped/1,2", 1, "has 3 rows"),
    ):
        write_text(f"id,computed\n{rows}\n", "results/claims.csv")
        assert reference.verify() == status and message in capsys.readouterr().out


def test_longleys_certified_values_are_reproduced():
    path = ROOT / "examples/longley_certified/example.yaml"
    example = examples.load(path)
    rows = stated.judge(example["claims"], examples.analyse(example).to_dict(), path)
    assert [row.verdict for row in rows] == ["reproduced"] * 4


def test_the_jobs_environment_has_the_projects_pins():
    project, jobs = (
        set(re.findall(r"- (\S+==\S+)", (ROOT / file).read_text()))
        for file in ("environment.yml", "workflow/envs/jobs.yaml")
    )
    needed = re.search(
        r"\ndependencies = \[(.*?)\]", (ROOT / "pyproject.toml").read_text(), re.DOTALL
    )
    names = {pin.partition("==")[0].removesuffix("-base") for pin in jobs}
    assert jobs <= project and set(re.findall(r'"([\w-]+)', needed[1])) <= names
