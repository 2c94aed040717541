house_rules:
  surprise:
    description: One side is caught off guard, and takes no turns in the first round.
    options:
      surprised: [nobody, first, second]        # who is caught; a side's name will do
      rounds: 1                 # how long it takes no turns
    stats:                      # set this on a unit
      alert: no                 # it is never surprised
    needs:
      surprised: "Say who is caught off guard, by name, as in `surprise: {surprised: guards}`."
      idle: It is a switch that keeps a unit from taking its turn.
    before_round: |
      caught = first if surprised == first else second
      if battle.round <= rounds + 1:
        for unit in caught where not unit.alert:
          unit.idle = battle.round <= rounds
