"""The forms: choosing sensors, answering a card and adding an appliance."""
