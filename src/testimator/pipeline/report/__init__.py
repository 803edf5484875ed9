"""The report, and the pages of its audit trail. All that they show is read from files."""
