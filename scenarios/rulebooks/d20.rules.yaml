rulebook: d20 skirmish
description: Attack rolls against armour class, with advantage, saving throws and death saves.

options:                      # a scenario changes these under `rules:`
  crit: 20                    # the least natural roll that is a critical hit
  on_a_crit: [roll_twice, double_it]      # what a critical hit does to the damage dice
  death_save: 10              # what a dying unit needs on a d20
  initiative_die: d20         # rolled once by each unit, to set the order

stats:                        # what a unit has, unless the scenario says otherwise
  hp: 10                      # hit points; may be dice, such as 2d8, which are rolled once
  ac: 12                      # armour class: what an attack on it must reach
  initiative: 0               # added to its initiative die
  attacks: 1                  # how many it makes in a turn
  to_hit: 3                   # added to its attack rolls
  damage: d6                  # the dice alone, because a critical hit doubles them
  damage_bonus: 0             # added to the damage of each hit
  advantage: no               # it attacks with the better of two d20s
  elusive: no                 # it is attacked with the worse of two
  cover: 0                    # each step adds 2 to its armour class
  idle: no                    # it takes no turn, as when it is surprised
  tactic: [weakest, anyone]   # whom it attacks; of a list of words, the first is the default
  hunter: no                  # it attacks a marked enemy, for as long as one is on its feet
  marked: no                  # hunters attack it first
  save: 0                     # added to its saving throws
  spells:                     # a named list: give each spell a name and any of these
    uses: 1                   # how many times it can be cast
    targets: 1                # how many enemies it catches
    dc: 13                    # what a saving throw must reach
    blast: 3d6                # its damage, halved by a saving throw
  heals: 0                    # how many times it can heal
  healing: d8 + 3             # the hit points that a healed friend gets up with
  hero: no                    # at 0 hit points a hero is dying, and anyone else is dead
  successes: 0                # death saves passed so far
  failures: 0                 # death saves failed so far

out: unit.failures >= 3 or (unit.hp <= 0 and not unit.hero)
strength: unit.hp             # what the casualty curves count
fates:                        # how a unit ends: the first that holds, or else standing
  dead: unit.failures >= 3 or (unit.hp <= 0 and not unit.hero)
  stable: {when: unit.successes >= 3, means: down}
  dying: unit.hp == 0

actions:
  attack_roll(unit, target): |
    if unit.advantage and not target.elusive:
      return 2d20kh1
    if target.elusive and not unit.advantage:
      return 2d20kl1
    return d20

  hurt(target, harm): |
    target.hp = max(target.hp - max(harm, 0), 0)

  attack(unit, target): |
    roll = attack_roll(unit, target)
    if roll >= crit:
      note "critical hit"
      dice = unit.damage + unit.damage if on_a_crit == roll_twice else 2 * unit.damage
      hurt(target, dice + unit.damage_bonus)
    else if roll > 1 and roll + unit.to_hit >= target.ac + 2 * target.cover:
      hurt(target, unit.damage + unit.damage_bonus)

  # Nobody attacks the dying.
  fight(unit): |
    repeat unit.attacks:
      if unit.hunter and count(foe in unit.enemies where foe.marked and foe.hp > 0) > 0:
        pick target from unit.enemies where target.marked and target.hp > 0:
          attack(unit, target)
      else if unit.tactic == weakest:
        pick target from unit.enemies where target.hp > 0 by lowest target.hp:
          attack(unit, target)
      else:
        pick target from unit.enemies where target.hp > 0 at random:
          attack(unit, target)

  # The damage is rolled once, and each target saves for half.
  cast(unit, spell): |
    spell.uses -= 1
    harm = spell.blast
    caught = 0
    for target in unit.enemies where target.hp > 0 and caught < spell.targets at random:
      caught += 1
      if d20 + target.save >= spell.dc:
        note "saving throw made"
        hurt(target, harm / 2)
      else:
        hurt(target, harm)

  revive(unit, amount): |
    unit.hp = amount
    unit.successes = 0
    unit.failures = 0

  # Three successes and it is stable, three failures and it is dead.
  cling_to_life(unit): |
    roll = d20
    if roll == 20:
      revive(unit, 1)
    else if roll >= death_save:
      unit.successes += 1
    else:
      unit.failures += 2 if roll == 1 else 1
      if unit.failures >= 3:
        note "a hero dies"

  # Get a fallen friend up, or else cast a spell, or else attack.
  act(unit): |
    pick friend from unit.side where unit.heals > 0 and friend.hp == 0:
      note "a hero is healed"
      unit.heals -= 1
      revive(friend, min(unit.healing, friend.start.hp))
    else:
      pick spell from unit.spells where spell.uses > 0:
        cast(unit, spell)
      else:
        fight(unit)

setup: |
  for unit in units:
    unit.initiative += initiative_die

round: |
  for unit in units by highest unit.initiative:
    if unit.hp == 0 and unit.successes < 3:
      cling_to_life(unit)
    if unit.hp > 0 and not unit.idle:
      act(unit)
    # Strength is hit points, so a side with none has nobody on their feet.
    if unit.enemies.strength == 0:
      unit.side wins
