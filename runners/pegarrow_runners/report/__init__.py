"""Reports on a study folder: correctness first, then scores, plots and files for a paper."""

from pegarrow_runners.report.analysis import Report, dataframe, report
from pegarrow_runners.report.scores import Section

__all__ = ["Report", "Section", "dataframe", "report"]
