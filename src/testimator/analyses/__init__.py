"""The analyses. A module here is one if it defines a function of its own name.

That function is also a subcommand and a kind of example; its annotations declare the options.
"""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

# By reading the modules, as importing them all would slow every command.
KINDS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[!_.]*.py")
    if f"\ndef {path.stem}(" in "\n" + path.read_text(encoding="utf-8")
)


def load(kind: str) -> Callable[..., Any]:
    return getattr(importlib.import_module(f"{__name__}.{kind}"), kind)
