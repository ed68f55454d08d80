"""The files that leave an installation: all that the user taught it, and example runs."""
