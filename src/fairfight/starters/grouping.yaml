# A battle under the D6 Grouping rule. Change anything, then try:
#   fairfight run FILE        who wins
#   fairfight explain FILE    the dice pools, read back to you
#   fairfight report FILE     a page with cliffs, charts and an audit
name: Rebels against stormtroopers
description: Better shots against better armour.
ruleset: grouping

rules:                       # optional: these are the defaults
  wild_die: explode          # or explode_drop, none
  turn_order: initiative     # or listed, simultaneous

sides:                       # exactly two, named as you like
  rebels:
    units:
      troopers:
        count: 20            # more than 1 fights as a group
        scale: character     # or speeder, walker, starfighter, capital, death_star
        resist: 3D           # Strength, Body or Hull
        dodge: 4D+1          # leave it out and the unit does not react
        weapons:
          blaster rifle: {skill: 5D, damage: 5D}
  empire:
    units:
      stormtroopers:
        count: 24
        resist: 2D
        armour: 2D
        dodge: 3D
        weapons:
          blaster rifle: {skill: 4D, damage: 5D}

# What you want to be true, for `fairfight check FILE`:
# targets:
#   - {side: rebels, wins: 45-65%}
