"""The Ask tab: every question about a scenario, with menus in place of PATHs."""

from fairfight.workbench.ask.dice import dice_calculator
from fairfight.workbench.ask.tab import ask_tab

__all__ = ["ask_tab", "dice_calculator"]
