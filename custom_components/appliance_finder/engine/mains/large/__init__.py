"""The large loads: a heat pump, a car, a tank, an oven and a hob."""
