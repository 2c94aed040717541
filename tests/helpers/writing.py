"""Scenarios as texts to edit, and the awkward ways in which people write them."""

from fairfight import load
from fairfight.engine.scenario.reading.disk import confined
from fairfight.engine.scenario.writing.changes import ScenarioText

FILES = {
    "army.csv": "name,count,resist,rifle skill,rifle damage,knife skill,knife damage\n"
    "troopers,9,2D,3D,5D,3D,3D\nscouts,4,2D,4D,4D,2D,3D\ngunners,2,3D,4D,6D,,\n",
    "base.yaml": """\
ruleset: squads
rules: {rates: {veteran: 2, squad: 3, group: 4}}
house_rules: {morale: {nerve: 8}}
sides:
  red: {units: {rifles: {count: 6, ranged: 2}, guns: {count: 2}}}
  blue: {units: {orks: {count: 9}}}
""",
    "clauses.yaml": "house_rules:\n  morale: {nerve: 8}\n  cover: {side: both}\n",
}
AWKWARD = {
    "anchors": """\
ruleset: grouping
kit:
  rifle: &rifle {skill: 4D, damage: 5D}   # standard issue
sides:
  red:
    units:
      first: &squad      # the model for the rest
        count: &n 6
        resist: 2D
        Armor: +2        # flak
        weapons: &arms
          rifle: *rifle
          knife: {skill: 3D, damage: 3D}
      second: *squad
      # the odd one out
      third:
        <<: *squad
        count: 3
  blue:
    units:
      mob: {count: *n, resist: 3D, target: First, weapons: *arms}
      boss:
        resist: 4D
        weapons: {<<: *arms, axe: {<<: *rifle, damage: 6D}}
""",
    "lists": """\
ruleset: squads
house_rules: [morale, {surprise: {surprised: red}}, {cover: no}]
hold: red
sides:
- name: red      # ours
  units:
  - name: rifles
    count: 6     # at most
  - {name: guns, count: 2, target: orks}
  # the reserve
  - count: 1
    name: cook
- name: blue
  units:
    - orks: {count: 9}
    - boss:
        wounds: 3
studies: {sweep: red.rifles.count=1..9, fair: {side: blue, vary: orks.count}}
targets: {side: red, wins: 40-60%}""",
    "rosters": """\
ruleset: grouping
house_rules: clauses.yaml   # shared
sides:
  red:
    units: army.csv         # from the spreadsheet
  blue:
    units:
      include: army.csv
      pick: {scouts: 7, troopers: {resist: 3D}}
      hero: {include: army.csv, pick: gunners, count: 1}
""",
    "variant": "include: base.yaml  # as before\nsides:\n  red:\n    units:\n      cook: {}\n",
    "json": """\
{
  // made by a script
  "ruleset": "squads",
  "house_rules": "morale",
  "sides": {
    "red": {"units": {"r \\ud83d\\ude00": {"count": 6, "veteran": true}, "guns": {"count": 2}}},
    "blue": {
      "units": [
        // the first to fire
        {"name": "orks", "count": 9},
        {"name": "boss", "wounds": 3}
      ]
    }
  }
}
""",
    "pasted": """\
```yaml\r
name: \u201cAt the ford\u201d\r
ruleset:\u00a0squads\r
house_rules:\r
  morale: off\r
  weather:\r
    options: {sky: [clear, rain]}\r
    before_round: |   # every round\r
      if sky == rain: note "wet"\r
sides:\r
  red: {units: {rifles: {count: 1,000, ranged: }, guns: }}\r
  blue:\r
    units: {\r
      orks: {count: 9},   # many\r
      boss: {wounds: 3}   # one\r
    }\r
```\r
""",
}


class Editing:
    """A scenario's text in a folder, which each edit replaces."""

    def __init__(self, folder, text, file="s.yaml"):
        self.folder, self.text, self.file, self.notices = folder, text, file, []
        for name, content in FILES.items():
            if not (folder / name).exists():
                (folder / name).write_text(content)
        self.scenario = self.read(text)

    def read(self, text):
        with confined(self.folder, {self.file: text}):
            return load(self.file)

    def edit(self, how, *arguments):
        with confined(self.folder):
            method = getattr(ScenarioText(self.text, self.scenario, self.read), how)
            self.text, self.notices = method(*arguments)
        self.scenario = self.read(self.text)
        return self.text
