"""From a user's file or frame to `Data`. Every guess about a file ends here.

files       picks the reader: text, workbooks or frames
text        lines -> separators -> layout (head, headings) -> rows -> bulk -> columns
workbooks   the same layout, rows and columns, with the values of typed cells
totals      sets summary rows aside: summaries searches, evidence weighs, looks sets the bar
"""
