"""The bridge from a built model to other solvers and their file formats, through CPMpy."""
