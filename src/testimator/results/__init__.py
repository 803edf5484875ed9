"""What the analyses return. Plots are imported only when one is drawn, to keep commands quick."""
