"""Binomial and Poisson regression, on arrays: fits, their entropy losses, and replays."""
