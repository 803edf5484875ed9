import os
import signal
import subprocess
import sys
import time

import pytest


def wait_for(path, process):
    while not path.exists():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.005)


def test_runs_that_are_cut_short_or_doubled_end_in_the_same_bytes(fresh, finished):
    """The last part also has another folder and another number of cores."""
    for sign, moment in (
        (signal.SIGKILL, "provenance/library.json"),
        (signal.SIGKILL, "shards/series/0.json"),
        (signal.SIGINT, "simulations/rules.csv"),
        (signal.SIGKILL, "figures/figure2.png"),
    ):
        process = fresh.start()
        wait_for(fresh / f"results/{moment}", process)
        os.killpg(process.pid, sign)
        process.communicate()
        assert process.returncode != 0
    both = [fresh.start("--cores", "3") for _ in range(2)]
    outputs = "".join(process.communicate()[0] for process in both)
    assert [process.returncode for process in both] == [0, 0], outputs
    assert "Waiting for another run" in outputs and "Nothing to be done" in outputs
    ours, theirs = fresh.results(), finished.results()
    assert ours.keys() == theirs.keys() and not [
        name for name in ours if ours[name] != theirs[name]
    ]


@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_an_interrupt_ends_calmly_and_leaves_no_blank_result(fresh, send):
    fresh.add_example("typo", "kind: meens\n")
    process = fresh.start("--prioritize", "results/typo/result.json")
    wait_for(fresh / "results/typo/result.json", process)
    send(process.pid, signal.SIGINT)
    output = process.communicate()[0]
    assert process.returncode == 130 and "Stopped." in output and "Error" not in output, output
    assert all(fresh.results().values())


def test_an_example_that_is_killed_spoils_nothing_else(fresh):
    (fresh / "src/testimator/analyses/doomed.py").write_text(
        "import os\n\ndef doomed():\n    os.kill(os.getpid(), 9)\n"
    )
    fresh.add_example("large", "kind: doomed\n")
    output = fresh.run("results/large/rules.csv", "results/hair_eye/rules.csv", status=1)
    assert "No results for large: its job was stopped" in output
    assert len(fresh.table("hair_eye/rules")) and not (fresh / "results/large").exists()


@pytest.mark.parametrize("way", ["under", "link to the folder", "link to the file"])
def test_data_among_the_results_are_refused_before_anything_is_touched(fresh, way):
    settings, folder = "kind: means\nvalue: y\nse: 1\ndata: ", fresh / "results/mine"
    named = "../../results/mine/data.csv" if way == "under" else "data.csv"
    fresh.add_example("mine", settings + named)
    folder.symlink_to("../examples/mine") if way == "link to the folder" else folder.mkdir()
    (folder / "data.csv").write_text("y\n1\n2\n")
    if way == "link to the file":
        (fresh / "examples/mine/data.csv").symlink_to(folder / "data.csv")
    before = fresh.results()
    assert "Nothing was changed" in fresh.run(status=2)
    assert fresh.results() == before and (folder / "data.csv").read_text() == "y\n1\n2\n"


def test_a_users_file_in_the_reference_stays(project):
    own = project / "results/reference/hald/mine.csv"
    own.write_text("a\n1\n")
    project.run("reference")
    assert own.read_text() == "a\n1\n" and "mine.csv" not in project.run("verify")


def test_a_set_up_that_fails_is_not_taken_for_done_and_spares_the_users_venv(fresh):
    fresh.edit("environment.yml", "numpy==", "numpy==0.")
    (fresh / "requirements.lock").write_text("./no-such-package\n")
    (fresh / ".venv/lib").mkdir(parents=True)
    (fresh / ".venv/lib/mine.py").touch()
    for _ in range(2):
        assert "Set-up did not finish" in fresh.run(status=1)
    assert [path.name for path in (fresh / ".venv").rglob("*")] == ["lib", "mine.py"]


@pytest.mark.parametrize(
    ("pretence", "message"),
    [
        ("sys.version_info = (3, 9)", "needs Python 3.11, 3.12 or 3.13"),
        ("sys.version_info = (3, 14)", "needs Python 3.11, 3.12 or 3.13"),
        ("sys.platform = 'darwin'; platform.machine = lambda: 'x86_64'", "Intel Macs"),
    ],
)
def test_a_python_without_wheels_is_told_so(fresh, pretence, message):
    fresh.edit("environment.yml", "numpy==", "numpy==0.")
    code = f"import platform, runpy, sys; {pretence}; runpy.run_path('run', run_name='__main__')"
    ended = subprocess.run(
        [sys.executable, "-c", code], cwd=fresh.path, capture_output=True, text=True
    )
    assert ended.returncode == 1 and message in ended.stderr and not (fresh / ".venv").exists()


@pytest.mark.skipif(
    not os.environ.get("TESTIMATOR_SLURM"), reason="set TESTIMATOR_SLURM=1, as root"
)
def test_slurm_gives_the_local_results(fresh, finished, pytestconfig):
    cluster = ["unshare", "-nm", "bash", pytestconfig.rootpath / "tests/workflow/one_node_slurm.sh"]
    no_accounting = ["--slurm-status-command", "squeue", "--slurm-no-account"]
    quick = [
        "--slurm-init-seconds-before-status-checks",
        "3",
        "--seconds-between-status-checks",
        "2",
    ]
    run = [sys.executable, "run", "--profile", "profiles/slurm", *no_accounting, *quick]
    ended = subprocess.run([*cluster, *run], cwd=fresh.path, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert "SLURM jobid" in (fresh / "results/logs/snakemake.log").read_text()
    ours, theirs = fresh.results(), finished.results()
    assert not [name for name in theirs if ours[name] != theirs[name]]


def test_an_interrupt_amid_a_log_line_is_not_lost(tmp_path):
    (tmp_path / "snakemake.py").write_text(
        "import logging, signal, time\n"
        "class Swallowing(logging.Handler):\n"
        "    def emit(self, record):\n"
        "        try:\n"
        "            signal.raise_signal(signal.SIGINT)\n"
        "        except BaseException:\n"
        "            pass\n"
        "logging.getLogger().addHandler(Swallowing())\n"
        "logging.warning('Finished')\n"
        "time.sleep(20)\n"
    )
    command = [sys.executable, "-m", "testimator.pipeline.launch"]
    assert b"KeyboardInterrupt" in subprocess.run(command, cwd=tmp_path, capture_output=True).stderr
