"""When an appliance on a plug starts and finishes."""
