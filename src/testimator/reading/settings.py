"""The options that settle what the reader would otherwise infer. Every data file takes them."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from testimator import options
from testimator.options import Option


class Reading(TypedDict, total=False):
    sheet: Annotated[str | None, Option("the workbook's sheet", options.text("NAME"))]
    header: Annotated[
        int | str | None, Option("the row of the headings, or none", options.text("ROW|none"))
    ]
    separator: Annotated[str | None, Option("what parts the cells", options.text("CHARACTER"))]
    decimal: Annotated[str | None, Option("the decimal mark", options.one_of(".", ","))]
    missing: Annotated[
        str | Sequence[str] | None, Option("what else marks a missing value", options.texts("TEXT"))
    ]
    drop_rows: Annotated[
        int | str | Sequence[int] | None,
        Option("the rows that are no cases, or none", options.texts("N,...|none")),
    ]
