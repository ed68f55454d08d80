"""The panel in the sidebar, and its websocket commands."""
