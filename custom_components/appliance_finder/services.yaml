add_sure:

add_to_energy_dashboard:

change_kind:
  fields:
    device_id: &appliance
      required: true
      selector: &devices
        device:
          filter:
            integration: appliance_finder
          entity:
            domain: binary_sensor
    kind:
      required: true
      selector: &kinds
        select:
          translation_key: kind
          mode: dropdown
          sort: true
          options:
            - fridge
            - washing_machine
            - dishwasher
            - dryer
            - kettle
            - coffee_machine
            - microwave
            - toaster
            - stove
            - oven
            - air_fryer
            - iron
            - vacuum
            - hair_dryer
            - tv
            - monitor
            - projector
            - audio
            - media_box
            - game_console
            - desktop
            - laptop
            - printer
            - printer_3d
            - storage
            - network
            - lamp
            - charger
            - ebike_charger
            - ev_charger
            - heater
            - water_heater
            - heat_pump
            - air_conditioner
            - dehumidifier
            - shower
            - pump
            - other
            - unknown

merge:
  fields:
    device_id: *appliance
    other_device_id: *appliance

reject_run:
  fields:
    device_id: *appliance
    time:
      selector:
        datetime:

mark:
  fields:
    start: &moment
      required: true
      selector:
        datetime:
    end: *moment
    device_id:
      selector: *devices
    kind:
      selector: *kinds
    name:
      selector:
        text:

unmark:
  fields:
    device_id: *appliance
    time:
      selector:
        datetime:

name_programme:
  fields:
    device_id: *appliance
    programme:
      selector:
        number:
          min: 1
          mode: box
    name:
      required: true
      example: Cotton 40
      selector:
        text:

forget:
  fields:
    device_id: *appliance

find_cheapest_start:
  fields:
    device_id: *appliance
    prices:
      required: true
      example: '[{"start": "2026-03-02T22:00:00+01:00", "end": "2026-03-03T06:00:00+01:00", "price": 0.12}]'
      selector:
        object:
    per:
      default: kWh
      selector:
        select:
          options:
            - kWh
            - MWh
    earliest:
      selector:
        datetime:
    finish_by:
      selector:
        datetime:
    programme:
      selector:
        number:
          min: 1
          mode: box
