"""What is on each plug."""
