blueprint:
  name: Melden, wenn ein Gerät fertig ist
  description: Sagt, wie lange es lief, was es verbraucht hat und was das gekostet hat.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    appliances:
      name: Geräte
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
      name: Senden an
      description: Ohne Empfänger erscheint es in den Benachrichtigungen von Home Assistant.
      default: []
      selector:
        entity:
          multiple: true
          filter:
            domain: notify

mode: queued

triggers:
  - trigger: appliance_finder.finished
    target:
      entity_id: !input appliances

actions:
  - variables:
      notifiers: !input notifiers
      message: >-
        {% set run = trigger.to_state.attributes -%}
        {% set took = (run.duration_s ~ ' s') if run.duration_s < 90
          else (run.duration_s / 60) | round | int ~ ' min' -%}
        {% set used = ('%.2f kWh' | format(run.energy_kwh) | replace('.', ',')) if run.energy_kwh >= 0.1
          else ([run.energy_kwh * 1000, 1] | max) | round | int ~ ' Wh' -%}
        {{ device_name(trigger.entity_id) }} ist nach {{ took }} fertig. Verbrauch: {{ used }}
        {%- if run.cost | default(0) %}, Kosten:
        {{ '%.2f' | format(run.cost) | replace('.', ',') }}
        {{ run.currency }}{% endif %}.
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
