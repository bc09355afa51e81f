"""What every puzzle, method and run shares. It imports nothing above it."""
