"""Figures, drawn from plain tables without pyplot's global state."""
