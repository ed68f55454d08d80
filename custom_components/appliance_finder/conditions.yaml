is_running:
  target:
    entity:
      - integration: appliance_finder
        domain: binary_sensor
        device_class: running
      # The editor counts no entities under a filter by integration, so it counts these.
      - domain: event
        device_class:
          - appliance_activity
          - cycling_appliance_activity
          - mains_appliance_activity
          - cycling_mains_appliance_activity
  fields:
    behavior:
      required: true
      default: any
      selector:
        automation_behavior:
          mode: condition
    for:
      required: true
      default: 00:00:00
      selector:
        duration:
