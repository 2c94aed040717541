rulebook: Fleets
description: Every ship fires at once on d10s, and each player chooses where the hits on them fall.

options:                      # a scenario changes these under `rules:`
  hits_fall_on: [sturdy_ships_first, cheapest_ship]      # which ship a side gives each hit to

stats:                        # what a ship has, unless the scenario says otherwise
  combat: 9                   # the least roll that hits
  shots: 1                    # the dice that it rolls each round
  opening_shots: 0            # fired once, before the first round
  hull: 1                     # the hits that destroy it
  cost: 1                     # the cheapest ships are given up first
  idle: no                    # it does not fire in a round, as when it is surprised

side_stats:                   # set beside a side's `units`
  bonus: 0                    # added to each of its dice
  hits: 0                     # scored, and not yet taken by the enemy

out: unit.hull <= 0

actions:
  fire(ship, dice): |
    ship.side.hits += count((dice)d10 >= ship.combat - ship.side.bonus)

  take_a_hit(side): |
    pick ship from side where hits_fall_on == sturdy_ships_first and ship.hull > 1:
      ship.hull -= 1
    else:
      pick ship from side by lowest ship.cost:
        ship.hull -= 1

  # Hits are taken only after everyone has fired, so both fleets can be destroyed.
  take_hits(): |
    for side in sides:
      repeat side.enemies.hits:
        take_a_hit(side)
      side.enemies.hits = 0

setup: |
  for ship in units:
    fire(ship, ship.opening_shots)
  take_hits()

round: |
  for ship in units where not ship.idle:
    fire(ship, ship.shots)
  take_hits()
