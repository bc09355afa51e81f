"""Ways of spending solves on the arrow formulations. Each is a method's `solve`, or a stage of a portfolio."""
