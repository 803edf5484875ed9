"""The order of the rows: their `times`, a `clock` of units and gaps, and its `calendar`."""
