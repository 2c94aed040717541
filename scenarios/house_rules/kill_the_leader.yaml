house_rules:
  kill_the_leader:
    description: A side that has commanders loses once they have all fallen or left.
    stats:                      # set this on a unit
      commander: no             # its side loses once all such units have fallen or left
    needs:
      commander: "Write `commander: yes` on the unit that a side cannot afford to lose."
    actions:
      # `army.start` holds all its units as the scenario lists them, whatever has become of them.
      is_leaderless(army): |
        listed = count(unit in army.start where unit.commander)
        coming = count(unit in army.start where unit.commander and is_awaited(unit))
        return listed > 0 and coming == 0 and count(unit in army where unit.commander) == 0
      is_awaited(unit): return unit.arrives > 1 and battle.round < unit.arrives
      judge(): |
        if is_leaderless(first) and is_leaderless(second):
          nobody wins
        else if is_leaderless(first):
          second wins
        else if is_leaderless(second):
          first wins
    setup: judge()
    after_round: judge()
