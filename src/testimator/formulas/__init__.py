"""R-style formulas, from their text to the columns of a design."""
