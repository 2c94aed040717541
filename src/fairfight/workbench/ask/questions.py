"""Every question about a scenario: its words, its inputs, and the call that answers it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from fairfight.analysis.answers.answer import Answer
from fairfight.workbench.ask import calls, inputs
from fairfight.workbench.ask.targets import Targets
from fairfight.workbench.ask.varying import Varying
from fairfight.workbench.editor import Editor


class Question(NamedTuple):
    """`inputs` go by the names of the call's arguments, or are `hold` and `care`."""

    name: str  # in the names of its downloads
    icon: str
    title: str
    about: str
    button: str
    call: Callable[..., Answer]
    inputs: Mapping[str, Callable[[Editor], inputs.Input]]
    at_once: bool = False  # whether it is asked as soon as it is opened
    seeks_an_edit: bool = False  # whether its suggestions are the answer, and so come first


QUESTIONS = (
    Question(
        "fair",
        "balance",
        "What would make it fair?",
        "Finds the numbers that give a side the win rate you want.",
        "Make it fair",
        calls.fair,
        {
            "side": inputs.FairSide,
            "target": inputs.WinRate,
            "varied": partial(Varying, study="fair"),
            "hold": inputs.Hold,
            "care": inputs.Trials,
        },
        at_once=True,
        seeks_an_edit=True,
    ),
    Question(
        "cliffs",
        "stairs",
        "Where are the cliffs?",
        "Tries every value of a stat or two, and finds where one step swings the fight.",
        "Find the cliffs",
        calls.cliffs,
        {"varied": partial(Varying, study="sweep", most=2), "care": inputs.Trials},
        at_once=True,
    ),
    Question(
        "what-matters",
        "sort",
        "Which stat matters most?",
        "Moves every stat a step up and down, and ranks them by what that does.",
        "Rank the stats",
        calls.what_matters,
        {"hold": inputs.Hold, "care": inputs.Trials},
        at_once=True,
    ),
    Question(
        "audit",
        "troubleshoot",
        "What is wrong with the rule?",
        "Looks for exploits, stalemates and unclear rulings, or what an edit cures and causes.",
        "Audit the rule",
        calls.audit,
        {"against": inputs.AuditOf, "hold": inputs.Hold, "care": inputs.Trials},
        at_once=True,
    ),
    Question(
        "before-and-after",
        "compare_arrows",
        "Did my edit help?",
        "Sets this fight against the pinned baseline, the saved file or another scenario.",
        "Compare",
        calls.before_and_after,
        {"against": inputs.Against, "care": inputs.Trials},
    ),
    Question(
        "prices",
        "sell",
        "What should each unit cost?",
        "Suggests points for one member of each unit, so that equal points make even fights.",
        "Price the units",
        calls.prices,
        {"roster": inputs.Roster, "budget": inputs.Budget},
        seeks_an_edit=True,
    ),
    Question(
        "targets",
        "flag",
        "Does it meet my targets?",
        "Keeps what you want of the fight with the scenario, and checks that it still holds.",
        "Check the targets",
        calls.check,
        {"targets": Targets, "care": inputs.Trials},
    ),
    Question(
        "tune",
        "tune",
        "What is the smallest fix?",
        "Finds the least change, of those you allow, that meets all your targets.",
        "Find the fix",
        calls.tune,
        {
            "targets": Targets,
            "varied": partial(Varying, study="tune", most=4),
            "hold": inputs.Hold,
            "care": inputs.Trials,
        },
        seeks_an_edit=True,
    ),
    Question(
        "replay",
        "movie",
        "What does a battle look like?",
        "Tells a typical battle roll by roll, and an upset if there is one.",
        "Play another battle",
        calls.replay,
        {"seed": inputs.NewSeed},
        at_once=True,
    ),
    Question(
        "reading",
        "menu_book",
        "How was my scenario read?",
        "Says it back in the game's words, with the dice pools and rulings in force.",
        "Read it back",
        calls.explain,
        {},
        at_once=True,
    ),
)
