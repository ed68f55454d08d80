"""Long-term statistics, the Energy dashboard and prices."""
