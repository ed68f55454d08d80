"""The kinds that the residual network names in the mains, and loads that were lent a plug."""
