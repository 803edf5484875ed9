import numpy as np
import pandas as pd
import pytest

from testimator import InputError
from testimator.reading.files import read
from testimator.reading.order.clock import of as clock

MONTHS = pd.date_range("1960-11-01", periods=150, freq="MS")
TRADING_DAYS = pd.bdate_range("2023-12-01", periods=153).delete([16, 20, 31])
REGULAR = {
    "years": np.arange(1900, 2050),
    "decimal years": (1949 + np.arange(150) / 12).round(2),
    "yyyymm": MONTHS.strftime("%Y%m"),
    "yyyymmdd": TRADING_DAYS.strftime("%Y%m%d"),
    "month ends": pd.date_range("2020-01-31", periods=150, freq="ME").strftime("%Y-%m-%d"),
    "day first": MONTHS.strftime("%d/%m/%Y"),
    "month first": MONTHS.strftime("%m/%d/%Y"),
    "named months": MONTHS.strftime("%b-%y"),
    "quarters": pd.period_range("1990Q3", periods=150, freq="Q").astype(str),
    "trading days": TRADING_DAYS.strftime("%d.%m.%Y"),
    "weeks": pd.date_range("2020-01-05", periods=150, freq="W").strftime("%B %d, %Y"),
    "every 30 days": pd.date_range("2020-01-01", periods=150, freq="30D").astype(str),
    "week numbers": pd.date_range("2020-01-06", periods=150, freq="7D").strftime("%G%V"),
    "days with offsets": TRADING_DAYS.tz_localize("Europe/Paris").astype(str),
    "hours": pd.date_range("2020-01-05", periods=150, freq="h").astype(str),
}


@pytest.mark.parametrize("times", REGULAR.values(), ids=REGULAR)
def test_regular_times_have_no_gaps(save, times):
    shuffled = pd.DataFrame({"t": times, "place": range(150)}).sample(frac=1, random_state=0)
    data = read(save(shuffled))
    found = clock(data, "t")
    assert list(data.numbers("place")[found.rows]) == list(found.periods) == list(range(150))


def test_a_missing_month_is_a_gap(save):
    assert clock(read(save(pd.DataFrame({"t": MONTHS.delete(7), "y": 1}))), "t").gaps == 1


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([1, 2, 2, 3], "row 4, column 't': the time 2 is repeated from row 3"),
        (["01/02/2020", "02/01/2020", "03/05/2020"], "day and the month"),
        (["2020-01-01", "soon", "2020-01-03"], "row 3, column 't': 'soon'"),
    ],
)
def test_unusable_times_are_named(save, times, message):
    with pytest.raises(InputError, match=message):
        clock(read(save(pd.DataFrame({"t": times, "y": 1}))), "t")
