# A party of named characters against a squad, under the D6 Grouping rule. Change anything, then try:
#   fairfight run FILE        who wins, and who may die
#   fairfight fair FILE --target 70-80%    the opposition that the party beats 3 times in 4
#   fairfight report FILE     a page with cliffs, charts and an audit
name: Four heroes against nine stormtroopers
description: Will the party survive?
ruleset: grouping
trials: 200000
hold: party                  # suggestions change the opposition, and not the party

sides:
  party:
    targeting: largest       # or first, weakest, random
    units:                   # a unit with no `count` is one character, who is never copied
      Kira:
        resist: 3D           # Strength
        dodge: 5D
        perception: 3D+2
        weapons:
          heavy blaster: {skill: 6D, damage: 5D}
      Grrwolf:
        resist: 5D
        dodge: 3D+2
        weapons:
          bowcaster: {skill: 5D, damage: 4D+2}
      Dash:
        resist: 3D
        armour: 1D
        dodge: 4D+1
        weapons:
          blaster rifle: {skill: 5D+2, damage: 5D}
      Doc:
        resist: 2D+2
        dodge: 4D
        weapons:
          blaster pistol: {skill: 4D+1, damage: 4D}
  empire:
    targeting: random        # with `first`, whoever is listed first would draw all the fire
    units:
      stormtroopers:
        count: 9             # they fight as one group; with `grouped: false`, each rolls
        # target: Grrwolf    # they fire at this unit whenever they can
        resist: 2D
        armour: 2D
        dodge: 3D
        weapons:
          blaster rifle: {skill: 3D, damage: 5D}
