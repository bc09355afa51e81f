"""Ways of spending solves on the peg formulations. Each is a method's `solve`, or a stage of a portfolio."""
