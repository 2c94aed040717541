house_rules:
  morale:
    description: A unit that has lost half its strength tests its nerve once, and may run.
    options:
      nerve: 11                 # the least roll that keeps a unit in the fight
      roll: 3d6                 # the dice of the test
      losses: 50                # the percentage lost that calls for the test
      side: [both, first, second]       # who has to test; a side's name will do
    stats:                      # set these on a unit
      fearless: no              # it never tests its nerve
      morale_bonus: 0           # added to its roll for nerve
      morale_tested: no         # it has already taken its one test
    actions:
      may_break(unit): |
        return not (unit.fearless or unit.morale_tested) and (side == both or (side == first) == (unit.side == first))
      has_suffered(force): |
        return force.strength * 100 <= force.start.strength * (100 - losses)
      test_nerve(unit): |
        unit.morale_tested = yes
        if roll + unit.morale_bonus < nerve:
          note "breaks and runs"
          unit leaves
    after_round: |
      for unit in units where unit.start.strength > 1 and may_break(unit) and has_suffered(unit):
        test_nerve(unit)
      # A unit that counts for just one has no losses of its own, so it goes by its side's.
      for army in sides where count(unit in army where unit.start.strength == 1) > 0:
        if has_suffered(army):
          for unit in army where unit.start.strength == 1 and may_break(unit):
            test_nerve(unit)
