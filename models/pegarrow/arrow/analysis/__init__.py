"""What can be said of an arrow board before any search."""
