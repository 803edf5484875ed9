"""The analyses: each module holds one function of its own name.

That function is also a subcommand and a kind of example; its annotations declare the options.
"""

import importlib
import pkgutil
from collections.abc import Callable
from typing import Any

KINDS = [module.name for module in pkgutil.iter_modules(__path__)]


def load(kind: str) -> Callable[..., Any]:
    return getattr(importlib.import_module(f"{__name__}.{kind}"), kind)
