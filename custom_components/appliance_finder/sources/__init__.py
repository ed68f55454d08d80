"""Which sensors are in use, their readings and their history."""
