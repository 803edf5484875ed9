"""Misspecification tests of a linear model, for one sample or a batch along leading axes."""
