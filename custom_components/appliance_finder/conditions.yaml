is_running:
  target:
    entity:
      integration: appliance_finder
      domain: binary_sensor
      device_class: running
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
