hold:
  fields:
    sensor:
    value:
