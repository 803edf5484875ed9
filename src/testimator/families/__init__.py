"""Posteriors and losses of each family of models, on arrays."""
