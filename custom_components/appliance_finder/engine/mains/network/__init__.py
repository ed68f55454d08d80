"""The networks that name the small kinds and follow any one load."""
