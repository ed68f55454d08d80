"""Works out what each of a home's power sensors measures."""
