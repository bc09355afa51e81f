"""The strengthening of the arrow methods."""

from pegarrow.core.method import Switch

PRUNE = Switch("prune", "remove arcs that networkx shows to be on no path, and refute from the graph")
