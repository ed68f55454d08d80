"""The files that hold what has been learnt."""
