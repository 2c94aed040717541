from fairfight.engine.language.highlighting import script_words

BOOK = """\
description: |
  Roll d20 for 3 rounds.
round: |  # the turn
  if 2d6kh1 >= foe.armour + 1:  # not for d4
    note "d8 or not"
after: if d6
"""


def test_only_scripts_are_coloured():
    assert [(BOOK[start:end], kind) for start, end, kind in script_words(BOOK)] == [
        ("if", "keyword"),
        ("2d6kh1", "dice"),
        ("armour", "stat"),
        ("1", "number"),
        ("# not for d4", "comment"),
        ("note", "keyword"),
        ('"d8 or not"', "text"),
    ]
