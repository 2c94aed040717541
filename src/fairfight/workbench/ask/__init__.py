"""The Ask tab: every question about a scenario, with menus in place of PATHs.

`calls.py` and `menus.py` run in workers, so neither they nor this file import NiceGUI.
"""
