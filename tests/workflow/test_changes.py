"""What a change reruns, and what a mistake says."""

import re
import shutil

import pytest

MEANS = "kind: means\ndata: data.csv\nvalue: y\nse: 1\n"
DATA = "y\n1\n2\n4\n"


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in finished.run()


@pytest.mark.parametrize(
    ("file", "old", "new", "jobs"),
    [
        ("examples/longley/employment.csv", "1947", "1946", {"load/longley", "analyse/longley"}),
        (
            "config/config.yaml",
            "rescaling: maximum",
            "rescaling: mean",
            {"goutis_robert_figures", "claims"},
        ),
        (
            "src/testimator/submodels/optimism.py",
            "= 200",
            "= 300",
            {"load/longley", "analyse/longley", "notebook"},
        ),
    ],
)
def test_an_edit_reruns_just_what_depends_on_it(project, file, old, new, jobs):
    project.edit(file, old, new)
    assert project.pending() == jobs | {"report"}


def test_verdicts_follow_the_priors_and_verify_names_the_cell(project):
    project.edit("examples/hald/example.yaml", "to: 100", "to: 0.02")
    output = project.run("verify", status=1)
    assert (
        "results/hald/rules.csv: row 3, column n0" in output
        and "hair_eye" not in output.split("results/claims.csv: ")[-1]
    )
    verdicts = project.table("claims").set_index("id").verdict
    assert (verdicts["gr-control"], verdicts["gr-increase"]) == (
        "differs",
        "reproduced under an assumption",
    )


def test_a_new_example_comes_and_goes_alone(project):
    project.add_example(
        "mes données $1", MEANS + "title: <b>mine</b>\n", data="g,y\n=A1,1\n<i>,2\n"
    )
    assert project.pending() == {"load/mes données $1", "analyse/mes données $1", "report"}
    project.run()
    assert "'=A1" in (project / "results/mes données $1/estimates.csv").read_text()
    page = (project / "results/report.html").read_text()
    assert "&lt;b&gt;mine" in page and "&lt;i&gt;" in page
    shutil.rmtree(project / "examples/mes données $1")
    project.run()
    assert not (project / "results/mes données $1").exists()


def test_failing_examples_leave_the_others_and_no_stale_result(project):
    project.add_example("good", MEANS, data=DATA)
    project.add_example("typo", MEANS.replace("value", "valeu"), data=DATA)
    project.add_example("lost", MEANS)
    project.add_example("syntax", "kind: [")
    project.add_example("figures", MEANS, data=DATA)
    project.edit("examples/eight_schools/example.yaml", "se: se", "se: [1, 2]")
    project.edit("examples/longley/employment.csv", ",1950", ",19.5.0")
    output, page = project.run(status=1), (project / "results/report.html").read_text()
    for message in (
        "examples/typo/example.yaml: unknown key 'valeu'; did you mean 'value'?",
        "examples/lost/data.csv: cannot be read",
        "examples/syntax/example.yaml: while parsing",
        "examples/figures: the workflow keeps this name",
        "examples/eight_schools/example.yaml: key 'se' must be number or string",
        "examples/longley/employment.csv, row 5, column 'year': '19.5.0' is not a number",
    ):
        assert message in output and message.replace("'", "&#39;") in page
    assert (project / "results/good/rules.csv").exists()
    assert not (project / "results/eight_schools/rules.csv").exists()
    assert "valeu" in project.run(status=1)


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


def test_a_shipped_example_may_be_deleted(project):
    for name in "nile", "nile_shift":
        shutil.rmtree(project / f"examples/{name}")
    project.run()
    assert "examples/nile" not in (project / "results/report.html").read_text()


def test_verify_sees_another_figure(project):
    shutil.copy(
        project / "results/figures/figure1.png", project / "results/reference/figures/figure2.png"
    )
    assert "figure2.png: looks different" in project.run("verify", status=1)


def test_the_config_raises_the_replicates(project):
    more = "simulations={asymptotics: {replicates: 45000}}"
    assert "Open results" not in project.run(
        "results/simulations/asymptotics.csv", "--config", more
    )
    assert set(project.table("simulations/asymptotics").replicates) == {45000}
    assert len(list((project / "results/shards/asymptotics").glob("*.json"))) == 3


def test_the_guide_to_adding_a_family_works(project, pytestconfig):
    guide = (
        (pytestconfig.rootpath / "docs/extending.md").read_text().partition("## Add a family")[2]
    )
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", guide, re.DOTALL))
    (project / "src/testimator/analyses/rates.py").write_text(blocks["python"])
    project.add_example("clinics", blocks["yaml"], counts=blocks["csv"])
    project.run()
    assert project.table("clinics/rules").selected[0] == "reduced"
    arguments = ["-m", "testimator", "rates", "examples/clinics/counts.csv", "--count", "cases"]
    assert "Selected the reduced model" in project.run("python", *arguments)
