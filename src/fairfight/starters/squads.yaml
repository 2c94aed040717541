# A battle of squads that give up dice for a bonus. Change anything, then try:
#   fairfight run FILE        who wins
#   fairfight explain FILE    the rolls needed, read back to you
#   fairfight report FILE     a page with cliffs, charts and an audit
name: Infantry against a brute
description: The brute is too hard to hit with a plain roll.
ruleset: squads

rules:                       # optional: these are the defaults
  wound_roll: separate       # or carry_over
  rates: {veteran: 1, squad: 2, group: 3}   # dice given up for each +1

sides:                       # exactly two, named as you like
  guard:
    sacrifice: best          # or never, or {hit: 1, wound: 0}
    units:
      riflemen:
        count: 6             # models, one die each
        ranged: 2            # a die hits if d6 + ranged reaches the target's defence
        strength: 2          # and wounds if d6 + strength reaches toughness + 4
      veterans:
        count: 3
        veteran: yes
  horde:
    units:
      brute:
        defence: 9
        toughness: 2
        wounds: 2
        shots: 3
        strength: 3

# What you want to be true, for `fairfight check FILE`:
# targets:
#   - {side: guard, wins: 45-65%}
