"""Find the rows that summarise other rows.

search      looks wherever a summary may stand
evidence    weighs a row's numbers
looks       sets the bar by the row's labels
totals      drops what is evident, and asks about the rest
"""
