"""The CP-SAT formulations of the arrow puzzle: shared variables and rules, then a file for each model."""
