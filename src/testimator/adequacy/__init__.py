"""Misspecification tests, referred to their joint law on the user's own design."""
