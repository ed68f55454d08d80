"""What has changed, and what wastes money."""
