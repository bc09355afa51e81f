"""Finds a method, runs it on a puzzle, and labels the outcome."""
