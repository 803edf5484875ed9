"""Searches among the submodels of a regression, for one response or a batch of them."""
