"""Names shared across the integration."""

import logging

DOMAIN = "appliance_finder"
PANEL_PATH = "appliance-finder"
LOGGER = logging.getLogger(__package__)

# The unique id of the one config entry. Ignored suggestions are entries too, with their own ids.
HOME_ID = "home"
APPLIANCE = "appliance"
# The event type of a new suggestion.
FOUND = "found"

# How the ids of the repairs about the choice of sensors begin.
SENSOR_REPAIR = "sensors_"

# The entry's data holds a list of sensors under each role's name, and under this the sensors that
# the user has turned down, so that they are not noticed again. sources/stored.py has the rest.
CONF_LEFT_OUT = "left_out"
CONF_KIND = "kind"
CONF_PLUG = "plug"
CONF_AREA = "area"
# In a subentry: what brings its appliance back if the store is lost.
CONF_BACKUP = "backup"
# In a subentry: the id of the sensor on the appliance's door, if it has one.
CONF_DOOR = "door"
# In a subentry: the listed meters that the user has said do not include the appliance.
CONF_NOT_BEHIND = "not_behind"
# Stands in for an appliance, for whoever hears what has changed.
INSIGHTS = "insights"
