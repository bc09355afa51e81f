"""Studies: many runs, each in a process of its own, saved so that an interrupted study goes on."""

from pegarrow_runners.study.comparison import Tally, compare
from pegarrow_runners.study.plan import Source
from pegarrow_runners.study.records import Outcome

__all__ = ["Outcome", "Source", "Tally", "compare"]
