import subprocess
import sys

import pytest
from support import ROOT

import testimator

CEMENT = ROOT / "examples/hald/cement.csv"
DECISION = {"selected", "loss_reduced", "loss_full", "reported_loss", "estimate", "notices"}
HALD = ["regression", CEMENT, "--full", "heat ~ .", "--reduced", "heat ~ x1 + x2"]
COMMANDS = {
    "regression": (HALD, DECISION | {"n", "implied_level", "adequate"}),
    "prediction": ([*HALD, "--loss", "prediction", "--n0", "1"], DECISION | {"log_bayes_factor"}),
    "chain": ([*HALD, "--reduced", "heat ~ x1"], DECISION | {"selected_model", "steps"}),
    "grid": (
        [*HALD, "--n0", "0.01:10:20", "--loss", "control", "--at", "x1=7,x2=26,x3=6,x4=60"],
        DECISION,
    ),
    "table": (["table", ROOT / "examples/hair_eye/counts.csv", "--alpha", "1"], DECISION),
    "means": (
        ["means", ROOT / "examples/eight_schools/effects.csv", "--value", "effect", "--se", "12"],
        DECISION,
    ),
    "draws": (
        [
            "draws",
            "--full",
            *[ROOT / "examples/nile/flow.csv"] * 2,
            "--reduced",
            ROOT / "examples/nile/flow.csv",
        ],
        DECISION,
    ),
    "search": (
        ["search", CEMENT, "--full", "heat ~ .", "--keep", "x1", "--top", "3"],
        {"models", "covered"},
    ),
    "backward": (
        ["search", CEMENT, "--full", "heat ~ .", "--method", "backward"],
        {"models", "steps"},
    ),
    "check": (
        ["check", ROOT / "examples/nile/flow.csv", "--model", "flow ~ 1", "--order-by", "year"],
        {"adequate", "tests"},
    ),
}


@pytest.mark.parametrize(("arguments", "keys"), COMMANDS.values(), ids=COMMANDS)
def test_every_command_gives_a_summary_json_and_a_plot(command, tmp_path, arguments, keys):
    status, result, _ = command(*arguments, "--json", "--plot", tmp_path / "figure.png")
    assert status == 0 and keys <= set(result)
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert 5 < len(command(*arguments)[1].splitlines()) < 50


def test_the_command_is_the_function(command):
    decision = testimator.regression(CEMENT, full="heat ~ .", reduced="heat ~ x1 + x2")
    assert command(*HALD, "--json")[1] == decision.to_dict()


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--n0", "0"], "n0 must be positive"),
        (["--n0", "nan"], "n0 must be a finite number"),
        (["--loss", "best"], "loss must be one of"),
        (["--loss", "control"], "needs its point"),
        (["--at", "x1"], "a=1,b=2"),
        (["--order-by", "x9"], "cement.csv: no column 'x9'"),
        (["--plot", "figure.doc"], "must end in"),
    ],
)
def test_bad_input_is_one_message_and_status_2(command, extra, message):
    status, out, err = command(*HALD, *extra)
    assert (status, out, len(err.splitlines())) == (2, "", 1) and message in err


def test_notices_go_to_standard_error_and_into_the_result(command):
    _, result, err = command("check", CEMENT, "--model", "heat ~ x1", "--json")
    assert err == f"Note: {result['notices'][0]}\n"


def test_a_small_job_imports_nothing_heavy():
    program = f"""
import sys
from testimator.cli import main
main({[str(argument) for argument in HALD]})
print({{"matplotlib", "scipy.stats", "sympy", "snakemake"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).endswith("set()\n")
