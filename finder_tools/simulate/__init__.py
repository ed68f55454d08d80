"""Made-up appliances and homes, for training, tests and the demo."""
