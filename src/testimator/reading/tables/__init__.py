"""Counts from long data (`counts`) or `cross_tables`, without their totals (`margins`)."""
