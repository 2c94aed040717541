rulebook: Risk
description: The first side attacks. The highest dice are compared, then the next highest.

options:                      # a scenario changes these under `rules:`
  attack_dice: 3              # the most that the attacker may roll
  defence_dice: 2             # the most that the defender may roll
  ties: [defender_wins, attacker_wins]      # who wins on equal dice

stats:                        # what a unit has, unless the scenario says otherwise
  armies: 1                   # for the attacker, leave out the one that must stay at home
  die: 6                      # the number of faces on its dice
  bonus: 0                    # added to its highest die, as by a fortress or a general
  retreats_at: 0              # an attacker gives up with this many armies or fewer

out: unit.armies <= 0
strength: unit.armies         # what the casualty curves count

actions:
  # `dice[1]` is the highest of the dice, and `dice[2]` the next.
  score(unit, dice, n): |
    return dice[n] + (unit.bonus if n == 1 else 0)

round: |
  for attacker in first:
    pick defender from second:
      attack = (min(attacker.armies, attack_dice))d(attacker.die)
      defence = (min(defender.armies, defence_dice))d(defender.die)
      for n in 1 to min(count(attack), count(defence)):
        lead = score(attacker, attack, n) - score(defender, defence, n)
        if lead > 0 or (lead == 0 and ties == attacker_wins):
          defender.armies -= 1
        else:
          attacker.armies -= 1
      if attacker.armies <= attacker.retreats_at and count(second) > 0:
        attacker leaves
