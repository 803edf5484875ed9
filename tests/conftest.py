import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from support import ROOT

from testimator.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def base():
    """Thirty rows of normal a, b and c, with y = a + c + noise."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((30, 3)), columns=list("abc"))
    return frame.assign(y=frame.a + frame.c + rng.standard_normal(30))


@pytest.fixture
def cement():
    return pd.read_csv(ROOT / "examples/hald/cement.csv")


@pytest.fixture
def save(tmp_path):
    def save(content, name="data.csv"):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def command(capsys):
    """The exit status, the output (parsed, with --json) and standard error."""

    def command(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in arguments and not status else out, err

    return command
