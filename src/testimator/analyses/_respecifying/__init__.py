"""General-to-specific modelling: widen a formula until it passes the check, then reduce it."""
