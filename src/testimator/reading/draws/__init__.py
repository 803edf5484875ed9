"""Posterior draws, each format by its own rules."""
