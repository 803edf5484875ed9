"""A table that knows where it came from, so that every complaint names its cell."""

import difflib
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError, counted, listing
from testimator.reading import numerals

ROW_LABELS = re.compile(r"rownames|row\.names|Unnamed: 0", re.IGNORECASE)
_IDENTIFIER = re.compile(
    r"(.*[\W_])?(id|obs|index|row|case|nr)|(?-i:X|.*[a-z]I[Dd])|#|\.\.\.1", re.IGNORECASE
)
_MEASURE = re.compile(r"(?-i:[a-z]\d*)|t|time|trend|period|year|month|week|day|hour|age|dose", re.I)
"""Names under which 1, 2, 3, ... are values, and not the numbers of the rows."""
LARGEST = 1e100
"""Squares of larger numbers, and of the inverses of smaller ones, would leave a double's range."""


def loosely(name: str) -> str:
    """A name without the differences that typing brings."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip("# ")


@dataclass
class Data:
    """`frame` has text for column names; for a file, its index is the row number there."""

    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    source: str = "the data"
    is_file: bool = False
    has_header: bool = True
    na_is_missing: bool = False
    """Whether the file marks missing numbers as NA, so that NA is no level of a factor either."""
    comments: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    decimal: str | None = None
    spellings: dict[str, pd.Series] = field(default_factory=dict)
    """The cells as written, for a column in which two spell one number, as 1.1 and 1.10 do."""
    unspelt: dict[str, Callable[[], "Data"]] = field(default_factory=dict)
    """For a column that was parsed straight to numbers, a reading that keeps its spelling."""
    has_own_types: bool = True
    """False for text and workbooks, where the types were read from the cells."""
    rows_are_settled: bool = False
    """Whether the user has said that every row here is a case."""
    other_sheets: list[str] = field(default_factory=list)
    """Those of a workbook that were passed over without the user's word."""

    def error(self, cause: str, column: str | None = None, row: int | None = None) -> InputError:
        """`row` is a position in the frame."""
        place = [self.source]
        place += [] if row is None else [f"row {self.frame.index[row]}"]
        place += [] if column is None else [f"column {column!r}"]
        return InputError(f"{', '.join(place)}: {cause}")

    def notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)

    @cached_property
    def names(self) -> list[str]:
        return list(self.frame.columns)

    @property
    def has_names(self) -> bool:
        """False when the columns are only numbered, as in an array or a file with no header."""
        return self.has_header and self.names != list(map(str, range(len(self.names))))

    @cached_property
    def _by_loose_name(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for name in self.names:
            groups.setdefault(loosely(name), []).append(name)
        return groups

    def has(self, name: str) -> bool:
        return loosely(name) in self._by_loose_name

    def find(self, name: str) -> str:
        """The column that a user means by this name."""
        alike = self._by_loose_name.get(loosely(name), [])
        matches = [each for each in alike if each == name] or alike
        if len(matches) > 1:
            raise self.error(f"{len(matches)} columns are named {name!r}; rename one")
        if not matches:
            close = difflib.get_close_matches(name, self.names, 1)
            guess = f"Did you mean {close[0]!r}? " if close else ""
            header = "" if self.has_header else "The file has no header row. "
            hints = []
            if self.other_sheets:
                hints.append(f"if the data are in {listing(self.other_sheets)}, set `sheet`")
            if (
                not self.has_own_types
                and re.search(r"[,;:|]", self.names[0])
                and not self.names[1:]
            ):
                hints.append("if that is several, give the mark between them in `separator`")
            elif not (self.has_own_types or close):
                hints.append("if the headings are in another row, name it in `header`")
            cause = f"no column {name!r}. {guess}{header}The columns are {listing(self.names, 20)}"
            raise self.error("; ".join([cause, *hints]))
        return matches[0]

    def column(self, name: str) -> pd.Series:
        if name not in self._columns:
            is_index = name == self.frame.index.name and not self.has(name)
            column = self.frame.index.to_series() if is_index else self.frame[self.find(name)]
            if column.dtype == object and not all(map(pd.api.types.is_scalar, column.head(1000))):
                raise self.error("holds lists or other objects, not numbers or words", name)
            self._columns[name] = column
        return self._columns[name]

    @cached_property
    def _columns(self) -> dict[str, pd.Series]:
        return {}

    def numbers(self, name: str, complete: bool = False, decimal: str | None = None) -> Array:
        """The column as floats, with NaN for an empty cell unless it must be `complete`."""
        column = self.column(name)
        if column.dtype.kind not in "biuf":
            parsed = numerals.parse(column, self.decimal or decimal)
            if parsed is None:
                row, cause = numerals.complaint(column)
                raise self.error(cause, name, row)
            column = parsed
        values = column.to_numpy(float, na_value=np.nan)
        size = max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0))
        if size > LARGEST or 0 < size < 1 / LARGEST:
            row = int(np.nanargmax(np.abs(values)))
            raise self.error(f"{values[row]} is beyond the range that can be used", name, row)
        if complete and np.isnan(values).any():
            raise self.error("the cell is empty", name, int(np.isnan(values).argmax()))
        return values

    def is_numeric(self, name: str) -> bool:
        """Whether the column is meant to hold numbers, even if some cell fails to."""
        column = self.column(name)
        if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
            return column.dtype.kind in "iuf"
        if not numerals.are_meant_as_numbers(column):
            return False
        if not self.has_own_types or numerals.parse(column, self.decimal) is None:
            return True
        self.notice(f"{name!r} holds numbers as text, so as a term it is a factor.")
        return False

    def is_logical(self, name: str) -> bool:
        """Whether it holds only true and false, which `numbers` gives as 1 and 0."""
        return self.column(name).dtype.kind == "b"

    def labels(self, name: str) -> pd.Categorical:
        """The column as levels: sorted, unless it brings an order of its own."""
        column = self.column(name)
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column.array
        if read_again := self.unspelt.pop(column.name, None):
            self.spellings |= read_again().spellings
        if (written := self.spellings.get(column.name)) is not None:
            return self._codes(name, written.loc[self.frame.index])
        if column.dtype.kind in "iuf":
            whole = (column.dropna() % 1 == 0).all() and column.abs().max() < 2**53
            return pd.Categorical(column.astype("Int64") if whole else column)
        codes, distinct = pd.factorize(column)
        texts = [" ".join(unicodedata.normalize("NFKC", str(cell)).split()) for cell in distinct]
        spelling = self._unified(name, texts, np.bincount(codes[codes >= 0]))
        levels = sorted(set(filter(None, spelling)), key=lambda level: (level.casefold(), level))
        recoded = np.append(pd.Index(levels).get_indexer(spelling), -1)
        return pd.Categorical.from_codes(recoded[codes], levels)

    def _codes(self, name: str, written: pd.Series) -> pd.Categorical:
        """Numbers that serve as labels differ when they are written differently."""
        values = self.column(name).groupby(written, observed=True).first()
        order = values.sort_values(kind="stable")
        if len(alike := order.index[order.duplicated(keep=False)]):
            self.notice(f"In {name!r}, {listing(alike)} are different levels.")
        return written.array.set_categories(list(order.index))

    def _unified(self, name: str, texts: list[str], counts: Array) -> list[str]:
        """Each word in its commonest spelling, or empty if missing. Codes like Aa keep theirs."""

        def key(text: str) -> str:
            text = re.sub(r"(?<=[^\W\d]{2})\.$", "", text)
            is_word = text.casefold() == "no" or len(text) > 2
            is_plain = text in (text.lower(), text.upper(), text.title(), text.capitalize())
            is_genotype = bool(re.fullmatch(r"(?:([a-z])\1)+", text.lower()))
            return text.casefold() if is_word and is_plain and not is_genotype else text

        commonest = {key(texts[i]): texts[i] for i in np.argsort(counts, kind="stable")}
        if merged := sorted({text for text in texts if commonest[key(text)] != text}):
            self.notice(
                f"In {name!r}, letter case or a full stop was ignored for {listing(merged)}."
            )
        for mark in sorted(set(texts) & (numerals.NEVER_A_LEVEL | numerals.MAYBE_A_LEVEL)):
            if mark in numerals.NEVER_A_LEVEL or (mark == "NA" and self.na_is_missing):
                self.notice(f"In {name!r}, {mark} counts as missing.")
                commonest[key(mark)] = ""
            else:
                self.notice(
                    f"In {name!r}, {mark} counts as a level; empty the cell if it is missing."
                )
        return [commonest[key(text)] for text in texts]

    def is_row_label(self, name: str) -> bool:
        """Whether the column only tells the rows apart."""
        if ROW_LABELS.fullmatch(name):
            return True
        column = self.column(name)
        if column.dtype.kind not in "iuf":
            return not self.is_numeric(name) and column.is_unique
        first = column.array[:100].to_numpy(float, na_value=np.nan)
        if len(column) < 5 or (np.modf(first)[0] != 0).any() or len(set(first)) < len(first):
            return False
        if _IDENTIFIER.fullmatch(name):
            return column.is_unique
        counts_rows = column.iloc[0] in (0, 1) and (np.diff(column) == 1).all()
        return bool(counts_rows) and not _MEASURE.fullmatch(name)

    def complete_rows(self, missing: dict[str, Array]) -> Array:
        """The rows that lack nothing, with a notice of the others."""
        lacking = {name: mask for name, mask in missing.items() if mask.any()}
        lost = np.logical_or.reduce([np.zeros(len(self.frame), bool), *lacking.values()])
        if lost.all():
            raise self.error(f"no row has a value for all of {listing(lacking or missing)}")
        if lost.any():
            self.notice(
                f"Dropped {counted(int(lost.sum()), 'row')} of {len(lost):,} with no value for "
                f"{listing(lacking)} (row {listing(self.frame.index[lost], 5)})."
            )
        return ~lost
