rulebook: Hit, wound and save
description: Squads close and trade handfuls of d6s. A squad that takes losses may break and run.

options:                      # a scenario changes these under `rules:`
  advance: 12                 # how much nearer the armies are after each round
  first_turn: [rolled_each_round, first_side]      # which side goes first in a round
  morale: yes                 # a squad that takes losses may break

tables:
  # The roll that wounds, by the weapon's power less the target's toughness.
  to_wound: {-2 or less: 6, -1: 5, 0: 4, 1: 3, 2+: 2}

stats:                        # what a squad has, unless the scenario says otherwise
  models: 10                  # how many the squad has
  wounds: 1                   # the wounds of each model
  toughness: 3                # how hard it is to wound
  save: 5                     # the roll that stops a wound; 7 is no armour
  nerve: 8                    # it breaks if a d6 plus the round's losses is more
  cover: 0                    # added to the roll that hits it from a distance
  idle: no                    # it takes no turn, as when it is surprised
  weapons:                    # a named list; every model carries each weapon
    range: 0                  # how far it reaches; 0 is hand to hand
    attacks: 1                # the dice that each model rolls
    skill: 4                  # the roll that hits
    power: 3                  # set against toughness, to wound
    pierce: 0                 # added to the roll that the save needs
    damage: 1                 # of each unsaved wound; may be dice, such as d3
    reroll_ones: no           # rolls of 1 to hit are rolled again
  injuries: 0                 # wounds on the model that is taking the hits
  losses: 0                   # models lost this round

battle_stats:                 # also set under `rules:`
  distance: 24                # how far apart the armies are

out: unit.models <= 0
strength: unit.models         # what the casualty curves count

actions:
  # Guns fall silent once the lines meet.
  in_range(weapon): |
    return weapon.range == 0 if battle.distance == 0 else weapon.range >= battle.distance

  # Damage beyond what kills a model is lost.
  injure(target, harm): |
    target.injuries += harm
    if target.injuries >= target.wounds:
      target.injuries = 0
      target.losses += 1
      target.models -= 1

  attack(unit, weapon, target): |
    dice = (unit.models * weapon.attacks)d6
    if weapon.reroll_ones:
      dice = reroll(dice == 1)
    hits = count(dice >= weapon.skill + (target.cover if weapon.range > 0 else 0))
    wounding = count((hits)d6 >= to_wound(weapon.power - target.toughness))
    unsaved = count((wounding)d6 < target.save + weapon.pierce)
    repeat unsaved:
      if target.models > 0:
        injure(target, weapon.damage)

  take_turn(side): |
    for unit in side where not unit.idle:
      for weapon in unit.weapons where in_range(weapon):
        pick target from unit.enemies by highest target.models * target.wounds:
          attack(unit, weapon, target)

round: |
  leader = first if first_turn == first_side or d2 == 1 else second
  take_turn(leader)
  take_turn(leader.enemies)
  for unit in units where unit.losses > 0:
    if morale and count(unit.enemies) > 0 and d6 + unit.losses > unit.nerve:
      note "a squad breaks"
      unit leaves
    unit.losses = 0
  battle.distance = max(battle.distance - advance, 0)
