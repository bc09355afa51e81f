"""The CP-SAT formulations of peg solitaire: shared variables and rules, then a file for each model."""
