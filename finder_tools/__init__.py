"""The appliance-finder command: replay, demo, train and bench."""
