import json

from fairfight import explain, replay


def test_a_replay_tells_the_favourites_win_and_an_upset(shootout):
    answer = replay(shootout, seed=0)
    told = json.loads(answer.to_json())
    assert answer.verdict == "In a typical battle, a wins in 1 round."
    assert (told["typical"]["outcome"], told["upset"]["outcome"]) == ("a", "b")
    assert told["upset"]["rounds"][-1]["strengths"] == {"a": 0, "b": 1}
    assert all(line in str(answer) for line in answer.tables["turns"].line)


def test_the_seed_that_a_replay_drew_repeats_it(reference):
    first = replay(reference("squads_even"))
    assert str(replay(reference("squads_even"), seed=first.provenance.seed)) == str(first)


def test_a_replay_says_when_it_found_no_upset(shootout):
    answer = replay(shootout.set({"b.aim": 1e-9}), seed=0)
    assert answer.to_dict()["upset"] is None
    assert "No upset turned up" in str(answer)


def test_a_long_battle_is_abridged_in_words_but_whole_in_json(shootout):
    answer = replay(shootout.set({"a.aim": 1e-9, "b.aim": 1e-9}), seed=0)
    assert "undecided: still fighting after 100 rounds" in answer.verdict
    assert "80 rounds left out" in str(answer)
    assert len(answer.to_dict()["typical"]["rounds"]) == 100


def test_explain_gives_every_section_and_ruling(reference):
    scenario = reference("squads_group").set({"rules.wound_roll": "carry_over"})
    answer = explain(scenario)
    text = " ".join(str(answer).split())
    sections = list(scenario.battle.explain())
    assert sections
    assert all(line in text for section in sections for line in [section.title, *section.lines])
    assert "Wound roll rule: carry_over (or separate)" in text
    assert text.endswith("--set rules.wound_roll=carry_over")


def test_a_ruleset_that_explains_nothing_still_has_its_units_read_back(shootout):
    assert explain(shootout).tables["units"].start.tolist() == [1, 1]
    assert "gunman" in str(explain(shootout))
