"""Months and years, worked out from hourly statistics that the caller keeps."""
