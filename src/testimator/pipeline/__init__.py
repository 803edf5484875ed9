"""What the Snakemake workflow needs besides statistics. The Snakefile's share imports no NumPy."""

from pathlib import Path

RESULTS = Path("results")
SOURCE = Path(__file__).parents[1]
