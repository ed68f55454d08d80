"""What energy cost when it was used, and when it will be cheapest."""
