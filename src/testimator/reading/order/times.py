"""Read a column of numbers or dates as times on an even scale."""

import re
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from testimator.arrays import Array
from testimator.reading.data import Data

LONGEST_HOLIDAY = 4
"""Weekdays in a row that a series of trading days may skip without a gap."""

SHORT_FORMATS = ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%d-%b-%y", "%b-%y", "%b %Y")
OTHER_FORMATS = (
    "%Y/%m",
    "%Y-%b",
    "%Y %b",
    "%m-%Y",
    "%m/%d/%Y %I:%M %p",
    "%d/%m/%Y %I:%M %p",
    "%m/%Y",
    "%YM%m",
    "%d %B %Y",
    "%B %d, %Y",
    "%B %Y",
    "%H:%M",
    "%H:%M:%S",
)


DAY = 86_400


@dataclass(frozen=True)
class Scale:
    """Times as numbers, with the lengths of the calendar's cycles on that scale."""

    times: Array
    cycles: tuple[float, ...] = ()

    def cycle(self, step: float) -> float:
        """The shortest that has several such steps, or 0."""
        return next((length for length in self.cycles if length > 1.5 * step), 0.0)


def holds_dates(data: Data, name: str) -> bool:
    """Whether a column may hold dates or years, by a look that costs little."""
    column = data.column(name).dropna().head(1000)
    if column.dtype.kind in "iuf":
        values = column.to_numpy(float)
        is_coded = _decode(values).times is not values
        return values.size > 2 and (is_coded or bool(((values > 1500) & (values < 2200)).all()))
    return len(column) > 2 and bool(
        re.search(r"(?<![\d.])[12]\d{3}(?!\d)|\d\d?[-/.]\w+[-/.]\d\d", str(column.iloc[0]))
    )


def scales(data: Data, name: str) -> list[Scale]:
    """The column on a numeric scale, in each way that it can be read."""
    column = data.column(name)
    if column.dtype.kind == "m":
        return [Scale(column.dt.total_seconds().to_numpy(float))]
    if column.dtype.kind in "iuf":
        return [_decode(data.numbers(name))]
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype.kind in "iuf":
        return [_decode(column.to_numpy(float))]
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "M":
        return [_count(column)]
    text = column.astype("string").str.strip().replace({"": None, "NA": None})
    if text.isna().all():
        raise data.error("the column is empty", name)
    quarters = text.str.replace(r"(?i)^(Q[1-4])\W*(\d{4})$", r"\2\1", regex=True)
    parts = quarters.str.extract(r"(?i)^(\d{4})\W*Q([1-4])$").astype(float).to_numpy()
    if np.array_equal(np.isnan(parts[:, 0]), text.isna()):
        return [Scale(parts @ [4, 1] - 1, (4,))]
    # Days keep their own date whatever their offset, and a week is its Monday.
    text = text.str.replace(r"[ T]00:00(:00)?([-+]\d\d:?\d\d|Z)$", "", regex=True)
    if text.dropna().str.fullmatch(r"\d{4}-?W\d\d").all():
        return [_count(_dates(text.str.replace(r"\D", "", regex=True) + "1", "%G%V%u"))]
    attempts = [_dates(text, form) for form in _formats(text.dropna().iloc[0])]
    failures = [(dates.isna() & text.notna()).to_numpy() for dates in attempts]
    readings = [_count(d) for d, failed in zip(attempts, failures, strict=True) if not failed.any()]
    if not readings and data.is_numeric(name) and all(failed[0] for failed in failures):
        return [_decode(data.numbers(name))]
    if not readings:
        row = int(min(failures, key=np.sum).argmax())
        raise data.error(f"{text.iloc[row]!r} is not a number or a date like the rest", name, row)
    return readings


def _formats(example: str) -> list[str]:
    if re.match(r"\d{4}-\d", example):
        return ["ISO8601"]
    with warnings.catch_warnings(action="ignore"):
        orders = (False,) if example[:4].isdigit() else (False, True)
        guesses = [guess_datetime_format(example, dayfirst=first) for first in orders]
    return list(dict.fromkeys([*filter(None, guesses), *SHORT_FORMATS, *OTHER_FORMATS]))


def _dates(text: pd.Series, form: str) -> pd.Series:
    dates = pd.to_datetime(text, format=form, errors="coerce", utc=True).dt.tz_localize(None)
    if "%y" in form and dates.notna().any():
        # Two-digit years: the century turns in the longest stretch of years with no data.
        years = np.unique(dates.dt.year.dropna())
        after = np.diff(years, append=years[0] + 100).argmax() + 1
        if after < len(years):
            dates = dates.mask(dates.dt.year >= years[after], dates - pd.DateOffset(years=100))
    return dates


def _decode(numbers: Array) -> Scale:
    """Numbers such as 20240131, 202401, 2024.1 and 202452 are dates, months, quarters and weeks."""
    known = numbers[~np.isnan(numbers)]
    if known.size and known.min() > 1e7 and known.max() < 3e7 and not (known % 1).any():
        dates = _dates(pd.Series(numbers).astype("Int64").astype("string"), "%Y%m%d")
        if dates.count() == known.size:
            return _count(dates)
    for scale, base, per_year in ((1, 100, 12), (1, 10, 4), (10, 10, 4), (100, 100, 12)):
        year, part = np.divmod(np.round(known * scale, 6), base)
        if np.isin(part, range(1, per_year + 1)).all() and ((year > 1000) & (year < 3000)).all():
            year, part = np.divmod(np.round(numbers * scale), base)
            return Scale(year * per_year + part - 1, (per_year,))
    if (
        known.size
        and ((known > 190000) & (known < 210000) & np.isin(known % 100, range(1, 54))).all()
    ):
        weeks = pd.Series(numbers).astype("Int64").astype("string") + "1"
        return _count(_dates(weeks, "%G%V%u"))
    return Scale(numbers, (1,) if ((known > 1000) & (known < 3000)).all() else ())  # Years.


def _count(dates: pd.Series) -> Scale:
    """Dates in the unit in which they are evenly spaced: months, trading days or seconds."""
    distinct = pd.DatetimeIndex(dates.dropna().unique()).sort_values()
    days_apart = np.diff(distinct.to_numpy()) / np.timedelta64(1, "D")
    if days_apart.size and days_apart.min() >= 25 and (days_apart % days_apart.min()).any():
        return Scale((dates.dt.year * 12 + dates.dt.month - 1).to_numpy(float), (12,))
    is_daily = days_apart.size and days_apart.min() > 0.9 and np.median(days_apart) < 1.1
    if is_daily and distinct.dayofweek.max() < 5:
        days = distinct.tz_localize(None).to_numpy().astype("datetime64[D]")
        steps = np.busday_count(days[:-1], days[1:])
        if dates.notna().all():  # Else the holiday may be the row whose date is missing.
            steps[steps <= LONGEST_HOLIDAY + 1] = 1
        return Scale(np.append(np.cumsum([0, *steps]), np.nan)[distinct.get_indexer(dates)])
    monday = dates.min().normalize() - pd.Timedelta(days=dates.min().dayofweek)
    return Scale((dates - monday).dt.total_seconds().to_numpy(float), (DAY, 7 * DAY, 364 * DAY))
