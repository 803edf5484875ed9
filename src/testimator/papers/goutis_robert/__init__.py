"""Goutis and Robert (1997), Choice among hypotheses using estimation criteria."""
