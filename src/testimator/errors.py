"""The one error that users meet, and the wording that its messages share."""

from collections.abc import Iterable

CONFIG = "config/config.yaml"


class InputError(ValueError):
    """The data or an option cannot be used; the message names the cause."""


def listing(items: Iterable[object], most: int = 8) -> str:
    """Items for a sentence, cut short when there are many."""
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def spelt_out(setting: object) -> str:
    """A setting as a person would write it."""
    if isinstance(setting, dict):
        return ", ".join(f"{key} = {spelt_out(value)}" for key, value in setting.items())
    return ", ".join(map(spelt_out, setting)) if isinstance(setting, list) else str(setting)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
