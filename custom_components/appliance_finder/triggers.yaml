# The editor counts no entities under a filter by integration, so these go by device class.
started: &activity
  target:
    entity:
      domain: event
      device_class:
        - appliance_activity
        - cycling_appliance_activity
        - mains_appliance_activity
        - cycling_mains_appliance_activity

finished: *activity
cancelled: *activity
running_long: *activity

ran:
  target:
    entity:
      domain: event
      device_class: [mains_appliance_activity, cycling_mains_appliance_activity]

overdue:
  target:
    entity:
      domain: event
      device_class: [cycling_appliance_activity, cycling_mains_appliance_activity]

found:
  target:
    entity:
      domain: event
      device_class: appliance_suggestion

always_on_rose: &insight
  target:
    entity:
      domain: event
      device_class: appliance_insight

uses_more: *insight
high_standby: *insight
