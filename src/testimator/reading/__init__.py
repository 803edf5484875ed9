"""From files and frames, as people really keep them, to checked columns."""
