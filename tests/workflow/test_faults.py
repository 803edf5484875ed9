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
        (signal.SIGKILL, "recipes/example1.json"),
        (signal.SIGKILL, "shards/series/0.json"),
        (signal.SIGINT, "simulations/rules.csv"),
        (signal.SIGKILL, "figures/figure2.png"),
    ):
        process = fresh.start()
        wait_for(fresh / f"results/{moment}", process)
        os.killpg(process.pid, sign)
        process.communicate()
        assert process.returncode != 0
    both = [fresh.start("--cores", "1") for _ in range(2)]
    outputs = "".join(process.communicate()[0] for process in both)
    assert [process.returncode for process in both] == [0, 0], outputs
    assert "Waiting for another run" in outputs and "Nothing to be done" in outputs
    ours, theirs = fresh.results(), finished.results()
    assert ours.keys() == theirs.keys() and not [
        name for name in ours if ours[name] != theirs[name]
    ]


def test_a_set_up_that_fails_is_not_taken_for_done(fresh):
    fresh.edit("environment.yml", "numpy==", "numpy==0.")
    (fresh / "requirements.lock").write_text("./no-such-package\n")
    for _ in range(2):
        assert "Set-up did not finish" in fresh.run(status=1)


def test_a_python_that_is_too_old_is_told_so(fresh):
    pretend = (
        "import runpy, sys; sys.version_info = (3, 9); runpy.run_path('run', run_name='__main__')"
    )
    ended = subprocess.run(
        [sys.executable, "-c", pretend], cwd=fresh.path, capture_output=True, text=True
    )
    assert ended.returncode == 1 and "needs Python 3.11 or newer" in ended.stderr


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
    assert ended.returncode == 0 and "SLURM jobid" in ended.stderr, ended.stderr
    ours, theirs = fresh.results(), finished.results()
    assert not [name for name in theirs if ours[name] != theirs[name]]
