"""What the panel and the report show, worked out from the engine without changing it."""
