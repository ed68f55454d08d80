"""Loads that follow the state of an entity, such as a light. docs/how-it-works/states.md."""
