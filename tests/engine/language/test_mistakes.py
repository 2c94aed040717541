"""Each mistake in a script is refused with its place, a caret, its cause and a fix."""

import pytest
from helpers.command_line import command
from helpers.mutated_rulebooks import mutated, refusal_in_play
from helpers.sampling_paths import step_by_step
from helpers.scenarios import refusal, write

import fairfight
from fairfight.engine.play.tables import dice_table

pytestmark = pytest.mark.filterwarnings("error")

SCENARIO = """\
sides:
  red: {units: {knight: {}}}
  blue: {units: {orc: {count: 2}}}
ruleset:
  rulebook: Tiny
  options: {edge: 1, mode: [calm, wild]}
  tables: {harm: {1-2: 0, 3: d4}}
  stats: {hp: 3, zero: 0, brave: no, stance: [bold, wary], weapons: {power: 1}}
  out: unit.hp <= 0
  round: |
    for unit in units:
"""


def written(script, actions=None):
    """A scenario in which each unit follows a script, whose lines are joined with `;`."""
    text = SCENARIO + "".join(f"      {line}\n" for line in script.split(";"))
    text += "  actions:\n" * bool(actions)
    for name, body in (actions or {}).items():
        text += f"    {name}: |\n" + "".join(f"      {line}\n" for line in body.split(";"))
    return text


def check(text, message, marked, words):
    """The message's place and its caret are both at the marked text."""
    heading, shown, carets = message.splitlines()
    assert shown[carets.index("^") : len(carets)] == marked
    place = heading.partition("line ")[2].partition(":")[0]
    line, column = map(int, place.split(", column "))
    assert text.splitlines()[line - 1][column - 1 :].startswith(marked)
    assert words in heading


def read(text):
    return fairfight.Scenario.from_yaml(text).battle


@pytest.mark.parametrize(
    ("script", "marked", "words"),
    [
        ("unit.hpp -= 1", "unit.hpp", "Did you mean `hp`?"),
        ("hp -= 1", "hp", "Say whose it is, as in `unit.hp`"),
        ("x += 1", "x", "has no value yet"),
        ("x = edg", "edg", "Did you mean `edge`?"),
        ("x = harm", "harm", "needs brackets"),
        ("x = harn(1)", "harn(1)", "Did you mean `harm`?"),
        ("pick foe from units: x = 1;foe leaves", "foe", "exists only under"),
        ("unit.hp -= unit.brave", "unit.brave", "`(1 if unit.brave else 0)`"),
        ("unit.hp -= 3d6>4", "3d6>4", "`count(3d6>4)`"),
        ("if unit.hp: unit leaves", "unit.hp", "`unit.hp > 0`"),
        ("if unit.brave == 1: x = 1", "unit.brave == 1", "Write `unit.brave` alone"),
        ("if unit == 1: x = 1", "unit == 1", "name one of its stats"),
        ("unit.brave = 1", "1", "Write `yes` or `no`"),
        ("unit.stance = calm", "calm", "bold, wary"),
        ("x = 1;x = yes", "x = yes", "Keep to one kind"),
        ("unit.side leaves", "unit.side", "a unit is needed"),
        ("unit wins", "unit", "`unit.side wins`"),
        ("unit.start.hp = 1", "unit.start.hp", "cannot be changed"),
        ("edge = 2", "edge", "`battle_stats`"),
        ("units.hp -= 1", "units", "Go through it with `for`"),
        ("x = edge.hp", "edge", "Leave out `.hp`"),
        ("x = unit.enemies + 1", "unit.enemies", "`count(unit.enemies)`"),
        ("for x in unit.hp: y = 1", "unit.hp", "a group is needed"),
        ("pick x from units by highest unit.hp: y = 1", "unit.hp", "Mention `x`"),
        ("harm(1)", "harm(1)", "does nothing with it"),
        ("x = sum(3d6)", "sum(3d6)", "write `3d6` alone"),
        ("x = count(unit.hp > 1)", "unit.hp", "`(unit.hp)d6`"),
        ("x = count(3d6 + 1 > 4)", "3d6 + 1", "change what they need"),
        ("pool = 2d6 + 1;x = pool[1]", "pool", "given dice alone"),
        ("x = 1001d6", "1001d6", "limit for a pool is 1,000. Roll fewer"),
        ("x = d10001", "d10001", "from 1 to 10,000 faces"),
    ],
)
def test_a_mistake_is_found_before_any_battle(script, marked, words):
    text = written(script)
    check(text, refusal(read, text), marked, words)


def chained(length, body):
    return {f"a{n}()": body.replace("NEXT", f"a{n + 1}()") for n in range(length)} | {
        f"a{length}()": "return 1"
    }


@pytest.mark.parametrize(
    ("script", "actions", "marked", "words"),
    [
        ("a()", {"a()": "b()", "b()": "a()"}, "a()", "cannot use itself (a -> b -> a)"),
        ("a(1)", {"a(x, y)": "z = x"}, "a(1)", "takes 2 values in its brackets, and is given 1"),
        ("x = a()", {"a()": "z = 1"}, "a()", "returns nothing"),
        ("a()", {"a()": "unit.hp = 1"}, "unit", "add it to the brackets of `a`"),
        ("x = 1", {"unused(u)": "u.hpp = 1"}, "u.hpp", "Did you mean `hp`?"),
    ],
)
def test_a_mistake_with_an_action(script, actions, marked, words):
    text = written(script, actions)
    check(text, refusal(read, text), marked, words)


def test_unit_means_nothing_outside_a_loop():
    text = written("x = 1") + "  setup: unit.hp = 1\n"
    check(text, refusal(read, text), "unit", "`for unit in units:`")


@pytest.mark.parametrize(
    ("actions", "words"),
    [(chained(40, "return NEXT + NEXT"), "30,000 parts"), (chained(200, "NEXT"), "110 deep")],
)
def test_actions_cannot_multiply_or_nest_without_limit(actions, words):
    assert words in refusal(read, written("a0()", actions))


def test_actions_may_nest_nearly_to_the_limit():
    assert refusal_in_play(written("unit.hp -= a0()", chained(100, "return NEXT"))) is None


WAYS = {
    "trial by trial": lambda scenario: step_by_step(scenario.battle, 10, 100),
    "exact": lambda scenario: fairfight.simulate(scenario, method="exact"),
    "replay": lambda scenario: fairfight.replay(scenario, seed=1),
}
KNIGHT = "In round 1, on the turn of knight: "


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("script", "marked", "words"),
    [
        ("x = 1 / unit.zero", "1 / unit.zero", KNIGHT + "this divides by zero. Test for it"),
        (
            "if unit.side == second: x = 5 mod (3 - battle.round)",
            "5 mod (3 - battle.round)",
            "In round 3, on the turn of orc 1: this divides by zero",
        ),
        ("x = harm(d4)", "harm(d4)", KNIGHT + "the table `harm` has no row for 4. Add one"),
        (
            "unit.hp = unit.hp * 1000",
            "unit.hp = unit.hp * 1000",
            "In round 3, on the turn of knight: this comes to 3,000,000,000",
        ),
        (
            "x = (unit.hp + d1) * 100000000 * 1000000000 * d99 mod 7",
            "(unit.hp + d1) * 100000000 * 1000000000 * d99",
            KNIGHT + "this comes to ",
        ),
        ("x = (d2 * 1000)d6", "(d2 * 1000)d6", KNIGHT + "this rolls 2,000 dice"),
        ("x = d(d2 - 1)", "d(d2 - 1)", KNIGHT + "a die has from 1 to 10,000 faces, not 0"),
        ("x = d1!", "d1!", KNIGHT + "a die with only one number on it would explode for ever"),
        ("if d2 == 1: x = 1;unit.hp -= x", "x", KNIGHT + "`x` has not been given a value"),
    ],
)
def test_a_mistake_in_play_names_the_round_and_the_unit(way, script, marked, words):
    text = written(script)
    check(text, refusal(WAYS[way], fairfight.Scenario.from_yaml(text)), marked, words)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("repeat 1000000000: x = 1", "limit for a loop is 10,000. Repeat less"),
        ("repeat 10000:; repeat 10000: unit.hp += 1", "1,000,000 steps in a round"),
        ("for a in 1 to 5000:; for b in 1 to a: unit.hp += d2", "1,000,000 steps in a round"),
    ],
)
def test_loops_are_limited(script, words):
    message = refusal_in_play(written(script))
    assert KNIGHT in message
    assert words in message


def test_explosions_are_limited():
    message = refusal_in_play(written("pool = 300d{1,2,2,2,2,2,2}!;unit.hp -= pool[1]"))
    assert KNIGHT + "this explodes into over 1,000 more dice" in message


def test_the_kinds_of_roll_in_one_place_are_limited(monkeypatch):
    monkeypatch.setattr(dice_table, "MAX_ROLL_RESULTS", 1000)
    assert refusal_in_play(written("unit.hp -= d(d40)")) is None
    assert KNIGHT + "the dice here change" in refusal_in_play(written("unit.hp -= d(d400)"))


@pytest.mark.parametrize("way", WAYS)
def test_a_mistake_after_the_last_round_is_never_met(way):
    text = written("x = 1 / (11 - battle.round)") + "max_rounds: 10\n"
    assert WAYS[way](fairfight.Scenario.from_yaml(text)) is not None


@pytest.mark.parametrize("script", ["x = edg", "x = 1 / unit.zero"])
def test_the_command_names_the_file_and_ends_with_status_2(tmp_path, script):
    done = command("run", write(tmp_path, slip_yaml=written(script)))
    assert (done.status, done.out) == (2, "")
    assert "slip.yaml, line 12, column 11: " in done.err


@pytest.mark.parametrize("seed", range(0, 240, 8))
def test_a_scenario_with_a_slip_in_it_is_played_or_refused(seed):
    message = refusal_in_play(mutated(seed))
    assert message is None or "line " in message
