"""The study of two models in one table."""

import pandas as pd


def by_rule(rules: pd.DataFrame) -> pd.DataFrame:
    """Ranges over the designs, sizes and effects. Errors are relative to the full model's."""
    place = ["design", "n", "effect", "loss"]
    full = rules[rules["rule"] == "always full"][[*place, "realised"]]
    table = rules.merge(full, on=place, suffixes=("", "_full"))
    error, is_true = table["realised"] / table["realised_full"], table["effect"] == 0
    table = table.assign(
        keeps=table["keeps_reduced"].where(is_true),
        error_if_true=error.where(is_true),
        error=error,
        honesty=table["reported"] / table["realised"],
    )
    ranges = {
        f"{column}_{end}": (column, how)
        for column in ("keeps", "error_if_true", "honesty")
        for end, how in (("from", "min"), ("to", "max"))
    }
    groups = table.groupby(["loss", "rule"], sort=False)
    return groups.agg(worst_error=("error", "max"), **ranges).reset_index()
