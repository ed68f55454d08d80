"""What the house draws: its sensors added up, and read back from the evidence."""
