"""Seeded simulation: processes, tallies that pool across shards, and studies of the methods."""
