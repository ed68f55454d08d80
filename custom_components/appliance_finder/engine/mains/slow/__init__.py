"""The slow loads: a heat pump, a car, a tank, an oven and a hob."""
