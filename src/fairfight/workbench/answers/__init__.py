"""Answers on the page: their blocks, tables and charts."""

from fairfight.workbench.answers.document import fold, show

__all__ = ["fold", "show"]
