rulebook: Wild cards
description: Exploding dice with a wild die, raises, shaken fighters and wounds.

options:                      # a scenario changes these under `rules:`
  wild_die: d6!!              # `!!` rolls the top face again and adds it
  target_number: 4            # what a roll to recover or to soak must reach
  raise_step: 4               # each this much over is a raise
  raise_damage: d6!!          # for an attack that hits with a raise
  wound_limit: 3              # a wild card falls to the wound after these

stats:                        # what a unit has, unless the scenario says otherwise
  wild_card: no               # anyone else is an extra: no wild die, and one wound is the end
  fighting: d6!!              # its attack; write `!!` after every die that explodes
  spirit: d6!!                # rolled to recover from being shaken
  vigour: d6!!                # rolled to soak wounds
  damage: 2d6!!               # rolled for a hit
  parry: 5                    # what an attack on it must reach
  toughness: 5                # the damage that shakes it
  cover: 0                    # each step takes 2 off attacks on it
  idle: no                    # it takes no turn, as when it is surprised
  bennies: 0                  # spent to soak wounds
  shaken: no                  # it must recover before it attacks
  wounds: 0                   # wounds taken so far

out: unit.wounds > (wound_limit if unit.wild_card else 0)

actions:
  # `die` has been rolled already. A wild card may take the wild die instead.
  trait_roll(unit, die): |
    return (max(die, wild_die) if unit.wild_card else die) - unit.wounds

  # One for reaching the number, and one more for each raise.
  successes(roll, needed): |
    return 1 + (roll - needed) / raise_step if roll >= needed else 0

  # Reaching toughness shakes. Each raise is a wound, and so is being shaken twice.
  hurt(target, harm): |
    result = successes(harm, target.toughness)
    if result == 0:
      return
    wounds = max(result - 1, 1 if target.shaken else 0)
    target.shaken = yes
    if wounds > 0 and target.bennies > 0:
      note "soak roll"
      target.bennies -= 1
      wounds -= successes(trait_roll(target, target.vigour), target_number)
      target.shaken = wounds > 0
    target.wounds += max(wounds, 0)

  attack(unit, target): |
    result = successes(trait_roll(unit, unit.fighting) - 2 * target.cover, target.parry)
    if result > 1:
      note "hit with a raise"
      hurt(target, unit.damage + raise_damage)
    else if result == 1:
      hurt(target, unit.damage)

round: |
  for unit in units where not unit.idle at random:      # as if each were dealt a card
    if unit.shaken and trait_roll(unit, unit.spirit) >= target_number:
      unit.shaken = no
    if not unit.shaken:
      pick target from unit.enemies by highest (1 if target.shaken else 0):
        attack(unit, target)
