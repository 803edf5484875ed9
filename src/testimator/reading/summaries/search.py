"""Search a table's numbers for rows that summarise other rows. All rows are positions."""

import numpy as np

from testimator.arrays import Array
from testimator.reading.summaries.evidence import (
    EVERY,
    USUAL,
    Evidence,
    matches_above,
    mean,
    tolerance,
    total,
    weigh,
    zeroed,
)
from testimator.reading.summaries.looks import Labels, Look

EDGE = 10
"""The most rows in a block of summaries at either end."""
LEAST, OVERWHELMING = 0.5, 8
"""Strengths of evidence: below the first no label helps, and above the second none is needed."""


class Search:
    """Made of a table, it holds the rows that are `evident` summaries and those `in_doubt`."""

    def __init__(self, values: Array, labels: Labels) -> None:
        self.values, self.labels = values, labels
        self.evident: list[int] = []
        self.in_doubt: list[int] = []
        with np.errstate(all="ignore"):
            for search in self._subtotals, self._last_rows:
                for step in 1, -1:  # Summaries stand below their parts, or above them.
                    rows, left = self._remaining()
                    search(rows[::step], left[::step])
            self._total_anywhere(*self._remaining())
            self._average_anywhere(*self._remaining())
            self._stale_totals(*self._remaining())

    def _remaining(self) -> tuple[Array, Array]:
        rows, taken = np.arange(len(self.values)), self.evident + self.in_doubt
        if not taken:
            return rows, self.values
        return np.delete(rows, taken), np.delete(self.values, taken, axis=0)

    def _judge(self, row: int, evidence: Evidence, handicap: float = 0) -> bool:
        """Note the row if the evidence suffices. The handicap is for an unlikely place."""
        if evidence.strength < LEAST:
            return False
        look = self.labels.look(row)
        ask, drop = look.ask, look.drop
        if look is Look.CASE and not evidence.is_total:
            # The centre of a designed experiment has the mean of every factor.
            if not evidence.is_unanimous:
                return False
            ask, drop = ask + 1, OVERWHELMING
        if not evidence.is_unanimous or (look is Look.CASE and evidence.agreeing == 1):
            drop += 2
        strength = evidence.strength - (0 if look is Look.SUMMARY else handicap)
        if strength >= ask:
            (self.evident if strength >= drop else self.in_doubt).append(row)
        return strength >= ask

    def _follows(self, row: int, cases: Array) -> bool:
        """Beside one summary, little evidence is needed for another."""
        evidence = weigh(self.values[row], cases, cases, EVERY)
        least = 0 if self.labels.named(row) else Look.ODD.ask
        is_likely = evidence.strength > least and 2 * evidence.agreeing > evidence.cells
        return is_likely or evidence.cells == 0

    def _last_rows(self, rows: Array, values: Array) -> None:
        """A block of summaries at the end: its first row is evident, and the rest must follow."""
        if len(rows) < 3:
            return
        start = max(2, len(rows) - EDGE)
        for end, is_near in enumerate(matches_above(values, start), start):
            named, cases = self.labels.named(rows[end]), values[:end]
            if not (is_near or named):
                continue
            evidence = weigh(values[end], cases, cases, USUAL + named)
            if evidence.strength < LEAST:
                continue
            later = list(rows[end + 1 :])
            unexplained = [row for row in later if not self._follows(row, cases)]
            if unexplained and (end < 4 or 3 * len(unexplained) > end):
                continue
            if self._judge(rows[end], evidence, handicap=3 * bool(unexplained) + 2 * (end < 3)):
                self.evident += [row for row in later if row not in unexplained]
                self.in_doubt += unexplained
                return

    def _subtotals(self, rows: Array, values: Array) -> None:
        """Rows that each summarise the run of rows since the last such row."""
        ends, strengths, start, reach = [], [], 0, 3000
        while len(rows) > 4 and (found := self._next_subtotal(rows, values, start, reach)):
            end, evidence = found
            ends.append(end)
            if end - start > 1:  # A run of one row may be a repeated case.
                # Unless its label marks it out, every row of the run had its chance to match.
                is_unmarked = self.labels.look(rows[end]) is Look.CASE
                strengths.append(evidence.strength - is_unmarked * np.log10(10 * (end - start)))
            start, reach = end + 1, max(20 * (end - start), 200)
        if sum(strengths) < Look.CASE.ask:
            return
        cases, rest = np.delete(values[:start], ends, axis=0), rows[start:]
        is_whole = len(rest) <= EDGE and all(self._follows(row, cases) for row in rest)
        if is_whole and len(strengths) > 1:
            is_evident = sum(strengths) >= Look.CASE.drop
            (self.evident if is_evident else self.in_doubt).extend([*rows[ends], *rest])
        elif len(rest) >= EDGE or (len(rest) and len(ends) > 1):
            peaks = np.abs(values[ends[-1]]) > 2 * np.fmax.reduce(np.abs(values[start:][:20]))
            is_named = self.labels.named(rows[ends[-1]])
            if is_named or (peaks.any() and sum(strengths) >= OVERWHELMING):
                self.in_doubt += list(rows[ends])

    def _next_subtotal(
        self, rows: Array, values: Array, start: int, reach: int
    ) -> tuple[int, Evidence] | None:
        if len(run := values[start : start + reach]) < 2:
            return None
        likely = []
        for end in start + 1 + np.flatnonzero(matches_above(run, 1))[:8]:
            nearby = np.vstack([values[max(0, end - 200) : end], values[end + 1 : end + 200]])
            evidence = weigh(values[end], values[start:end], nearby, USUAL)
            if evidence.strength < LEAST or (end == start + 1 and not evidence.is_unanimous):
                continue
            is_strong = evidence.strength >= Look.ODD.ask
            is_marked = self.labels.look(rows[end]) is not Look.CASE
            if evidence.is_unanimous and (is_strong or is_marked):
                return int(end), evidence
            if is_marked or (is_strong and evidence.is_total):
                likely.append((int(end), evidence))
        return max(likely, key=lambda each: each[1].strength, default=None)

    def _total_anywhere(self, rows: Array, values: Array) -> None:
        """Sorting puts Total among the states, and World among the countries."""
        if len(rows) < 4:
            return
        amounts = zeroed(values)
        sums = amounts.sum(axis=0)
        nearest = {
            np.abs(each - half).argmin() for each, half in zip(amounts.T, sums / 2, strict=True)
        }
        for place in sorted(nearest - {0, len(rows) - 1}):
            row = values[place]
            if (np.abs(2 * row - sums) <= tolerance(row, len(rows))).any():
                cases = np.delete(values, place, axis=0)
                # Of many rows, one may well be near half the sum, unless that is beyond them all.
                is_beyond = (np.abs(row) > np.fmax.reduce(np.abs(cases))).any()
                handicap = 0.5 if is_beyond else np.log10(len(rows))
                if self._judge(rows[place], weigh(row, cases, cases, [total]), handicap):
                    return

    def _average_anywhere(self, rows: Array, values: Array) -> None:
        """A ranking has its average in the middle, where only a label makes it worth a look."""
        for row in self.labels.called_averages():
            if len(rows) > 3 and row in rows[1:-1]:
                cases = values[rows != row]
                self._judge(row, weigh(self.values[row], cases, cases, [mean]))

    def _stale_totals(self, rows: Array, values: Array) -> None:
        """Rows that dwarf the rest, as totals do after the cases were edited or filtered."""
        if len(rows) < 3:
            return
        amounts = zeroed(values).T
        for place in sorted({*amounts.argmax(axis=1), *amounts.argmin(axis=1)}):
            if alike := self.labels.totals_like(rows[place]):
                called_totals, sizes = np.isin(rows, alike), np.abs(values)
                times = sizes[place] / np.fmax.reduce(sizes[~called_totals], initial=0)
                if 2 * (times > 1.5).sum() >= np.isfinite(sizes[place]).sum():
                    beside = filter(self.labels.named, rows[-EDGE:])
                    self.in_doubt += {*rows[called_totals], *beside}
                    return
            elif place in (0, len(rows) - 1) and _is_about_the_sum(values, place):
                self.in_doubt.append(rows[place])
                return


def _is_about_the_sum(values: Array, place: int) -> bool:
    filled = np.isfinite(values[place])
    row, cases = values[place], values[:-1] if place else values[1:]
    if filled.sum() < 2 or not (np.abs(row / total(cases) - 1)[filled] < 0.15).all():
        return False
    return (np.abs(row) > 3 * np.fmax.reduce(np.abs(cases)))[filled].all()
