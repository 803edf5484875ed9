"""From a user's file or frame to `Data`. Every guess about a file ends here.

`files.as_data` is the way in, and `settings` holds the options that overrule a guess. The stages:

1. Open the source: `text`, `workbooks`, or `frames`, which bring their types and skip to 4.
2. Find the table among its lines: `layout/`.
3. Type its cells: `columns`, by the rules of `numerals`. `bulk` parses text with pyarrow.
4. Set aside totals and averages: `summaries/`.
5. Hand out numbers and levels, or name the cell at fault: `data`.

Some analyses read on from there: `tables/` for counts, `order/` for times, and `draws/`.
"""
