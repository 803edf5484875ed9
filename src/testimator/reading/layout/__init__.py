"""Find the table among the lines of a file or a sheet.

lines       numbers the lines, and splits one into cells
separators  finds the mark between cells
head        shows what the cases look like, by the first rows
headings    knows a header by its contrast with them
outline     puts these together as a `Layout`
rows        sorts all lines into the table's rows and the rest
"""
