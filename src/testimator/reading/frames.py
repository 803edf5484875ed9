"""Tables that bring their own types: data frames, and Parquet, Stata and SPSS files."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from testimator.errors import InputError, listing
from testimator.reading import columns
from testimator.reading.data import Data
from testimator.reading.settings import Settings


def from_object(source: Any) -> pd.DataFrame:
    """A frame of pandas, polars or Arrow, or anything that pandas makes one from."""
    try:
        if isinstance(source, pd.DataFrame):
            return source
        if hasattr(source, "__arrow_c_stream__") and not isinstance(source, pd.Series):
            return _from_arrow(pa.table(source))
        return pd.DataFrame(source)
    except (ValueError, TypeError, pa.ArrowException) as error:
        kind = type(source).__name__
        raise InputError(f"the data ({kind}) are neither a path nor a table: {error}") from error


def read_parquet(path: Path, data: Data) -> pd.DataFrame:
    from pyarrow import parquet

    frame = _from_arrow(parquet.ParquetFile(path).read())
    is_named = any(frame.index.names) or frame.index.dtype.kind == "O"
    return (
        frame.reset_index(names=[name or "rownames" for name in frame.index.names])
        if is_named
        else frame
    )


def read_stata(path: Path, data: Data) -> pd.DataFrame:
    with pd.read_stata(path, iterator=True) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        frame = file.read(convert_categoricals=False)
        sets = file.value_labels()
        # pandas has no public way from a column to the name of its set of labels.
        chosen = zip(frame.columns, file._lbllist, strict=True)
        return _labelled(frame, {name: sets[key] for name, key in chosen if key in sets}, data)


def read_spss(path: Path, data: Data) -> pd.DataFrame:
    try:
        import pyreadstat
    except ImportError as error:
        raise data.error("SPSS files need pyreadstat: pip install 'testimator[spss]'") from error
    try:
        frame, about = pyreadstat.read_sav(str(path), dates_as_pandas_datetime=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError(error) from error
    return _labelled(frame, about.variable_value_labels, data)


READERS = {
    ".parquet": read_parquet,
    ".pq": read_parquet,
    ".dta": read_stata,
    ".sav": read_spss,
    ".zsav": read_spss,
}


def fill(data: Data, frame: pd.DataFrame, settings: Settings) -> None:
    """Make `data.frame` of this one, which is left as it is."""
    settings.require_unset(["sheet", "header", "separator"], data.source, "a table with types")
    if frame.index.nlevels > 1 and all(frame.index.names):  # Such as a panel's units and times.
        frame = frame.reset_index([name for name in frame.index.names if name not in frame])
    frame = frame.set_axis([str(name) for name in frame.columns], axis=1)
    if settings.drop_rows:
        labels = frame.index.map(str)
        if absent := sorted(settings.drop_rows - set(labels)):
            raise data.error(f"`drop_rows` names {listing(absent)}, but there is no such row")
        data.notice(f"Dropped row {listing(labels[labels.isin(settings.drop_rows)])}, as asked.")
        frame = frame[~labels.isin(settings.drop_rows)]
    if frame.empty:
        raise data.error("there are no rows")
    for place, dtype in enumerate(frame.dtypes):
        if settings.missing or not (isinstance(dtype, np.dtype) and dtype.kind != "O"):
            column = frame.iloc[:, place]
            cleared = columns.without(_plain(column), settings.missing)
            if cleared is not column:
                frame.isetitem(place, _plain(cleared))
    data.frame, data.decimal = frame, settings.decimal


def _from_arrow(table: pa.Table) -> pd.DataFrame:
    for place, field in enumerate(table.schema):
        if (kind := _convertible(field.type)) != field.type:
            column = table.column(place).cast(kind, safe=False)
            table = table.set_column(place, field.with_type(kind), column)
    return table.to_pandas(date_as_object=False, split_blocks=True)


def _convertible(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(kind):
        return pa.dictionary(pa.int32(), _convertible(kind.value_type), kind.ordered)
    if pa.types.is_string_view(kind):
        return pa.large_string()
    return pa.float64() if pa.types.is_decimal(kind) else kind


def _plain(column: pd.Series) -> pd.Series:
    """The same values in NumPy's types, whatever holds them."""
    if isinstance(column.dtype, pd.ArrowDtype):
        converted = _from_arrow(pa.table({"values": pa.array(column.array)}))["values"]
        column = converted.set_axis(column.index)
    if column.dtype == object:
        kind = pd.api.types.infer_dtype(column)
        if kind in ("integer", "floating", "mixed-integer-float", "decimal"):
            return column.where(column.notna()).astype(float)
        return column.astype("boolean") if kind == "boolean" else column
    if column.dtype.kind in "iuf" and not isinstance(column.dtype, np.dtype):
        return column.astype(float if column.hasnans else column.dtype.numpy_dtype)
    return column


def _labelled(frame: pd.DataFrame, labels: dict[str, dict[Any, str]], data: Data) -> pd.DataFrame:
    """Labelled values become levels, in the order of their codes."""
    for name, words in labels.items():
        codes = np.unique(frame[name].dropna())
        named = [code for code in codes if code in words]
        if named and 2 * len(named) < len(codes) and len(codes) > 10 and codes.dtype.kind != "O":
            listed = listing(f"{code:g} ({words[code]})" for code in named)
            data.notice(f"{name!r} is numeric, as only {listed} has a label; see `missing`.")
        elif named:
            levels = [words.get(code) or str(code).removesuffix(".0") for code in codes]
            if len(set(levels)) < len(levels):
                levels = [
                    f"{w} ({str(c).removesuffix('.0')})" for w, c in zip(levels, codes, strict=True)
                ]
            frame[name] = pd.Categorical(frame[name], codes).rename_categories(levels)
    return frame
