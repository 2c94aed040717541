"""Taking an answer or a scenario elsewhere: downloads, pastes and the card to print.

`contents.py` runs in workers, so neither it nor this file imports NiceGUI.
"""
