"""Answers on the page: their blocks, their charts, and ways to take them elsewhere."""

from fairfight.workbench.answers.document import ChartView as chart
from fairfight.workbench.answers.document import fold, show

__all__ = ["chart", "fold", "show"]
