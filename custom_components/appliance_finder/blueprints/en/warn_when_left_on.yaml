blueprint:
  name: Warn when an appliance is left on
  description: Warns when an appliance has run far longer than it usually does.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    appliances:
      name: Appliances
      selector:
        entity:
          multiple: true
          filter:
            domain: event
            device_class:
              - appliance_activity
              - cycling_appliance_activity
              - mains_appliance_activity
              - cycling_mains_appliance_activity
    notifiers:
      name: Send to
      description: Without any, it shows in Home Assistant's own notifications.
      default: []
      selector:
        entity:
          multiple: true
          filter:
            domain: notify

mode: queued

triggers:
  - trigger: appliance_finder.running_long
    target:
      entity_id: !input appliances

actions:
  - variables:
      notifiers: !input notifiers
      message: >-
        {% set run = trigger.to_state.attributes -%}
        {% set took = (run.duration_s ~ ' s') if run.duration_s < 90
          else (run.duration_s / 60) | round | int ~ ' min' -%}
        {{ device_name(trigger.entity_id) }}
        has been on for {{ took }}, which is far longer than usual.
  - if: "{{ notifiers | count > 0 }}"
    then:
      - action: notify.send_message
        target:
          entity_id: !input notifiers
        data:
          message: "{{ message }}"
    else:
      - action: persistent_notification.create
        data:
          message: "{{ message }}"
