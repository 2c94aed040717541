house_rules:
  hold_out:
    description: A side wins if it is still in the fight after so many rounds.
    options:
      side: [nobody, first, second]     # who holds out; a side's name will do
      rounds: 5                 # how long it must last
    needs:
      side: "Say who holds out, by name, as in `hold_out: {side: defenders, rounds: 5}`."
    after_round: |
      if battle.round >= rounds:
        holder = first if side == first else second
        holder wins
