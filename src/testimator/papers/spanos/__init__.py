"""Spanos, Modeling vs. inference in frequentist statistics."""
