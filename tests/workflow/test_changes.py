"""What a change reruns, and what a mistake says."""

import re
import shutil
from textwrap import dedent

import pytest

MEANS = "kind: means\ndata: data.csv\nvalue: y\nse: 1\n"
SUMMARIES = {"claims", "report"}


def every_job(project):
    logs = project / "results/logs"
    return {str(path.relative_to(logs))[:-4] for path in logs.rglob("*.log")} - {"snakemake"}


def test_a_first_run_is_calm(finished):
    lines = finished.first_output.splitlines()
    assert len(lines) < 80 and max(map(len, lines)) <= 200
    assert lines[-1] == "Open results/report.html"
    assert re.search(r"^Spanos, \d+ claims: \d+ reproduced", finished.first_output, re.MULTILINE)
    assert "rule example2:" in (finished / "results/logs/snakemake.log").read_text()


def test_a_second_run_does_nothing(finished):
    output = finished.run()
    assert "Nothing to be done" in output and "Open results/report.html" in output


def test_a_run_for_another_target_does_not_offer_an_older_report(project):
    project.edit("examples/nile/flow.csv", "1120", "1121")
    assert project.run("results/hald/rules.csv").strip() == "Nothing to be done."


def test_a_dry_run_changes_nothing(finished):
    def state():
        return {path: path.stat().st_mtime_ns for path in (finished / "results").rglob("*")}

    before, pending = state(), finished.pending("--config", "seed=1")
    assert "example1" in pending and "examples/hald" not in pending
    assert state() == before


def test_an_example_reruns_only_itself_and_the_summaries(project):
    project.edit("examples/eight_schools/effects.csv", "28", "27")
    project.add_example("new", MEANS, data="y\n1\n2\n")
    assert project.pending() == {"examples/eight_schools", "examples/new"} | SUMMARIES


def test_the_config_and_the_templates_rerun_what_uses_them(project):
    project.edit("workflow/report/report.css", "1.6", "1.7")
    assert project.pending() == {"report"}
    project.edit("config/config.yaml", "chains: 4", "chains: 5")
    assert project.pending() == {"poisson_draws", "examples/poisson"} | SUMMARIES


def test_a_deleted_result_is_made_again(project):
    (project / "results/nile/tests.csv").unlink()
    assert project.pending() == {"examples/nile"} | SUMMARIES


def test_nothing_is_trusted_once_snakemakes_records_are_gone(project):
    shutil.rmtree(project / ".snakemake")
    assert project.pending() == every_job(project)


def test_an_edit_behind_a_relative_import_is_seen(project):
    """The edit keeps the file's size and timestamp, which is all that Python's bytecode checks."""
    (project / "src/testimator/simulation/size.py").write_text("ROWS = 3\n")
    with (project / "src/testimator/simulation/poisson_draws.py").open("a") as module:
        module.write(
            "from .size import ROWS\nsample = lambda *_, **__: 2 * [pd.DataFrame(range(ROWS))]"
        )
    project.run("results/simulated/poisson_full.csv")
    assert len(project.table("simulated/poisson_full")) == 3
    project.edit("src/testimator/simulation/size.py", "3", "4")
    assert "Open results" not in project.run("results/simulated/poisson_full.csv")
    assert len(project.table("simulated/poisson_full")) == 4
    assert project.pending() == every_job(project) - {"library", "poisson_draws"}


def test_a_new_example_joins_the_ledger_and_a_deleted_one_goes(extended):
    claims = extended.table("claims").query("paper == '<i>Mine</i>'")
    assert list(claims.verdict) == ["reproduced", "differs"]
    assert "<i>Mine</i>, 2 claims: 1 reproduced, 1 differs" in extended.first_output
    assert "'=A1" in (extended / claims.evidence.iloc[0]).with_name("data.csv").read_text()
    assert "## \\<i>Mine\\</i>" in (extended / "results/claims.md").read_text()
    assert not (extended / "results/poisson").exists()
    assert [path.name for path in (extended / "results/nile_shift").iterdir()] == ["notes.txt"]


def test_failing_examples_leave_the_others_and_no_stale_result(extended):
    output = " ".join(extended.first_output.split())
    page = (extended / "results/report.html").read_text()
    for message in (
        "examples/typo/example.yaml: unknown key 'valeu'; did you mean 'value'?",
        "examples/path/example.yaml, claim 1: the path 'tset.statistic' is not in the result",
        "examples/lost/data.csv: cannot be read",
        "examples/syntax/example.yaml: while parsing",
        "examples/figures: the workflow keeps this name",
        "examples/eight_schools/example.yaml: key 'se' must be one value",
        "examples/longley/employment.csv, row 5, column 'year': '19.5.0' is not a number",
    ):
        assert message in output and message.replace("'", "&#39;") in page
    assert len(extended.table("braces/rules")) == 1
    assert not (extended / "results/eight_schools").exists()
    assert "Longley (1967)" not in set(extended.table("claims").paper)
    assert {"examples/typo", "examples/lost"} < extended.pending()


def test_verdicts_follow_the_config(project):
    project.edit("config/config.yaml", "range: [0, 0.5]", "range: [0, 2]")
    project.run("results/claims.csv")
    assert project.table("claims").set_index("id").verdict["gr-increase"] == "differs"


def test_a_failed_step_is_named_and_takes_its_dependents_with_it(project):
    project.edit("examples/job_satisfaction/example.yaml", "points: 41", "points: many")
    output = project.run(status=1)
    assert re.search("Error in example3: alpha.points must be .*'many'", output)
    assert "Open results" not in output and (project / "results/hald/rules.csv").exists()
    for stale in "report.html", "claims.csv", "figures/entropy.png":
        assert not (project / f"results/{stale}").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seed: 1997", "sede: 1997", "unknown key 'sede'; did you mean 'seed'?"),
        ("  rho: 0.6", "  rho: 6", "key 'series.rho' must be smaller than 1"),
        ("example: hald", "example: held", "there is no examples/held"),
        ("seed: 1997", "seed: [", "while parsing"),
    ],
)
def test_a_mistake_in_the_config_is_named(fresh, old, new, message):
    fresh.edit("config/config.yaml", old, new)
    output = fresh.run(status=2)
    assert f"config/config.yaml: {message}" in output and "Traceback" not in output


def test_verify_names_the_cell_and_sees_another_figure(project):
    reference = project / "results/reference"
    project.edit("results/reference/hald/rules.csv", "\n0.0001,", "\n0.0002,")
    shutil.copy(project / "results/figures/entropy.png", next(reference.glob("figures/*.png")))
    output = project.run("verify", status=1)
    assert "results/hald/rules.csv: row 2, column n0" in output and "looks different" in output


def test_the_config_raises_the_replicates(project):
    more = "simulations={asymptotics: {replicates: 45000}}"
    project.run("--config", more, "--", "results/simulations/asymptotics.csv")
    assert set(project.table("simulations/asymptotics").replicates) == {45000}
    assert len(list((project / "results/shards/asymptotics").glob("*.json"))) == 3


def test_the_guide_to_adding_a_paper_works(fresh, pytestconfig):
    guide = (pytestconfig.rootpath / "docs/extending.md").read_text().partition("## Add a paper")[2]
    script, rule = map(dedent, re.findall(r"```\w+\n(.*?) *```", guide, re.DOTALL)[:2])
    (fresh / "src/testimator/papers/smith").mkdir()
    (fresh / "src/testimator/papers/smith/tables.py").write_text(
        "import pandas\ndef risks(seed): return pandas.DataFrame({'seed': [seed]})"
    )
    (fresh / "workflow/scripts/smith.py").write_text(script)
    (fresh / "workflow/rules/smith.smk").write_text(rule)
    audit = 'include: "workflow/rules/audit.smk"'
    fresh.edit("Snakefile", audit, f'include: "workflow/rules/smith.smk"\n{audit}')
    fresh.run("results/smith/risks.csv")
    assert list(fresh.table("smith/risks").seed) == [1997]
    assert "papers/smith/tables.py" in (fresh / "results/provenance/smith.json").read_text()


def test_the_guide_to_adding_a_family_works(project, pytestconfig):
    guide = (
        (pytestconfig.rootpath / "docs/extending.md").read_text().partition("## Add a family")[2]
    )
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", guide, re.DOTALL))
    (project / "src/testimator/analyses/rates.py").write_text(blocks["python"])
    project.add_example("clinics", blocks["yaml"], counts=blocks["csv"])
    project.run("results/clinics/rules.csv")
    assert project.table("clinics/rules").selected[0] == "reduced"
    arguments = ["-m", "testimator", "rates", "examples/clinics/counts.csv", "--count", "cases"]
    assert "Selected the reduced model" in project.run("python", *arguments)
