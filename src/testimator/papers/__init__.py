"""What is particular to the two papers. The rest of the library never imports this."""
