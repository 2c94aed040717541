rulebook: Success pools
description: Both fighters roll a handful of dice and count successes. Armour soaks, and wounds cost dice.

options:                      # a scenario changes these under `rules:`
  die: 6                      # for d10s that succeed on 8, set `die: 10` and `success: 8`
  success: 5                  # the least face that counts
  exploding: no               # the top face adds another die
  ties: [defender_wins, attacker_wins]      # who wins on equal successes

tables:
  penalty: {2 or less: 0, 3-5: 1, 6-8: 2, 9+: 3}      # dice lost, by wounds taken

stats:                        # what a unit has, unless the scenario says otherwise
  attack: 6                   # the dice that it attacks with
  defence: 4                  # the dice that it defends with
  soak: 3                     # dice whose successes each stop a wound
  speed: 4                    # the dice that it rolls for initiative
  damage: 2                   # wounds from a hit, before extra successes and soak
  cover: 0                    # dice added to its defence
  idle: no                    # it takes no turn, as when it is surprised
  health: 9                   # the wounds that put it out
  wounds: 0                   # wounds taken so far

out: unit.wounds >= unit.health
strength: unit.health - unit.wounds       # what the casualty curves count

actions:
  successes(dice): |
    if exploding:
      return count((dice)d(die)! >= success)
    return count((dice)d(die) >= success)

  # However hurt, a unit always has one die.
  test(unit, dice): |
    return successes(max(dice - penalty(unit.wounds), 1))

  strike(unit, target): |
    hits = test(unit, unit.attack)
    margin = hits - test(target, target.defence + target.cover)
    if margin > 0 or (margin == 0 and hits > 0 and ties == attacker_wins):
      harm = unit.damage + margin - successes(target.soak)
      if harm > 0:
        target.wounds += harm
      else:
        note "soaked"

round: |
  for unit in units by highest (unit.speed)d(die):       # initiative is the total, not successes
    if not unit.idle:
      pick target from unit.enemies by highest target.wounds:
        strike(unit, target)
