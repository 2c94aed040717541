# A battle under Tides of War, with narrative dice. Change anything, then try:
#   fairfight run FILE        who wins
#   fairfight explain FILE    the dice pools, read back to you
#   fairfight report FILE     a page with cliffs, charts and an audit
name: Holding the ridge
description: Two heroes try to make up for a smaller army.
ruleset: tides

rules:                       # optional: these are the defaults
  victory: phases            # or attrition
  phases: 1                  # 3 plays the best of three

sides:                       # exactly two, named as you like; the first rolls the battle pool
  rebels:
    size: 3                  # 1 to 6
    leadership: 2            # the commander's ranks
    boosts: {high ground: 1}
    actors:                  # each makes one check before the armies roll
      pilot:
        skill: YYGG          # Y yellow, G green
        danger: daring       # or none, determined, heroic, suicidal, best
      medic:
        skill: {characteristic: 3, ranks: 1}
        danger: best         # whichever level helps most at that moment
  empire:
    size: 4
    leadership: 2

# What you want to be true, for `fairfight check FILE`:
# targets:
#   - {side: rebels, wins: 45-65%}
