"""What the Snakemake workflow needs besides statistics. Planning imports no numerical library."""
