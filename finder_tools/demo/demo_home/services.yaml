hold:
  fields:
    sensor: {}
    value: {}
