"""What can be said of a peg puzzle before any search."""
