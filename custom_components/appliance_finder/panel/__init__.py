"""The panel with its websocket commands, and the dashboard card."""
