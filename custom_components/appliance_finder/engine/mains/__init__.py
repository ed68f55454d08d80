"""The appliances in what the plugs leave of the mains."""
