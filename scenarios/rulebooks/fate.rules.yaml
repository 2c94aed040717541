rulebook: Fate dice
description: Opposed rolls of four Fate dice, with stress, consequences, boosts and fate points.

options:                      # a scenario changes these under `rules:`
  dice: 4dF                   # each shows -1, 0 or +1; try `d6 - d6`
  invoke: 2                   # what a fate point or a boost adds
  with_style: 3               # a defence that wins by this much earns a boost

stats:                        # what a unit has, unless the scenario says otherwise
  fight: 2                    # added to its attacks
  defend: 2                   # added to its defence
  notice: 0                   # the highest acts first
  weapon: 0                   # shifts added to a hit
  stress: 3                   # each point absorbs one shift
  consequences:               # a named list, such as mild: {absorbs: 2}
    absorbs: 2                # the shifts that it takes away
    taken: no                 # it has already been suffered
  cover: 0                    # added to its defence
  idle: no                    # it takes no turn, as when it is surprised
  fate_points: 0              # each is spent to turn a miss into a hit
  boost: no                   # used up on its next attack
  taken_out: no               # it is out of the fight

out: unit.taken_out

actions:
  # Stress goes first. If it is not enough, take the mildest consequence that covers the rest,
  # or else the worst that is left and look again.
  absorb(unit, shifts): |
    repeat count(unit.consequences):
      if shifts > unit.stress:
        pick harm from unit.consequences where not harm.taken and harm.absorbs + unit.stress >= shifts by lowest harm.absorbs:
          shifts -= suffer(harm)
        else:
          pick harm from unit.consequences where not harm.taken by highest harm.absorbs:
            shifts -= suffer(harm)
    if shifts > unit.stress:
      unit.taken_out = yes
    else:
      unit.stress -= max(shifts, 0)

  suffer(consequence): |
    note "consequence"
    consequence.taken = yes
    return consequence.absorbs

  attack(unit, target): |
    shifts = (dice + unit.fight) - (dice + target.defend + target.cover)
    if unit.boost:
      unit.boost = no
      shifts += invoke
    # A fate point is spent only when it turns the roll into a hit.
    if unit.fate_points > 0 and shifts <= 0 and shifts + invoke > 0:
      note "fate point"
      unit.fate_points -= 1
      shifts += invoke
    if shifts > 0:
      absorb(target, shifts + unit.weapon)
    else if shifts == 0:
      unit.boost = yes
    else if shifts <= -with_style:
      target.boost = yes

round: |
  for unit in units where not unit.idle by highest unit.notice:
    pick target from unit.enemies by lowest target.stress:
      attack(unit, target)
