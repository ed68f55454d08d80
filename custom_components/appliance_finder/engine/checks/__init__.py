"""Judges each reading against its sensor's past, its counter and the mains, before it is used."""
