"""Lets the command run as `python -m finder_tools`."""

from .cli import main

raise SystemExit(main())
