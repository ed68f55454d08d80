blueprint:
  name: Say when it is cheapest to start
  description: Tells you each day when an appliance's usual run costs least, with prices from Nord Pool or Tibber.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    appliance:
      name: The appliance
      selector:
        device:
          filter:
            integration: appliance_finder
          entity:
            domain: binary_sensor
    price_sensor:
      name: Price sensor
      description: The present price, from Nord Pool or Tibber. It tells which area or home is yours.
      selector:
        entity:
          filter:
            - integration: nordpool
              domain: sensor
            - integration: tibber
              domain: sensor
    ask_at:
      name: Tell me at
      description: Tomorrow's prices are known from the early afternoon.
      default: "19:00:00"
      selector:
        time:
    finish_by:
      name: It must have finished by
      default: "07:00:00"
      selector:
        time:
    notifiers:
      name: Send to
      description: Without any, it shows in Home Assistant's own notifications.
      default: []
      selector:
        entity:
          multiple: true
          filter:
            domain: notify
    start_helpers:
      name: Also put the time in
      description: A date and time helper, with which an automation of your own can start the appliance.
      default: []
      selector:
        entity:
          multiple: true
          filter:
            domain: input_datetime

triggers:
  - trigger: time
    at: !input ask_at

variables:
  appliance: !input appliance
  price_sensor: !input price_sensor
  finish_by: !input finish_by
  notifiers: !input notifiers
  start_helpers: !input start_helpers
  is_nord_pool: "{{ config_entry_attr(config_entry_id(price_sensor), 'domain') == 'nordpool' }}"

actions:
  - variables:
      prices: []
  - if: "{{ is_nord_pool }}"
    then:
      # Its days are Central European, so one of ours can begin in the day before.
      - repeat:
          for_each: [-1, 0, 1]
          sequence:
            - action: nordpool.get_prices_for_date
              data:
                config_entry: "{{ config_entry_id(price_sensor) }}"
                date: "{{ now().date() + timedelta(days=repeat.item) }}"
              response_variable: answer
            - variables:
                prices: >-
                  {% set area = (device_attr(price_sensor, 'identifiers') | first)[1] -%}
                  {{ prices + answer[area] }}
    else:
      - action: tibber.get_prices
        data:
          end: "{{ (today_at() + timedelta(days=2)).isoformat() }}"
        response_variable: answer
      - variables:
          prices: >-
            {% set homes = answer.prices -%}
            {{ homes.get(device_attr(price_sensor, 'name')) or homes.values() | first }}
  - action: appliance_finder.find_cheapest_start
    data:
      device_id: "{{ appliance }}"
      prices: "{{ prices }}"
      per: "{{ 'MWh' if is_nord_pool else 'kWh' }}"
      finish_by: >-
        {% set today = today_at(finish_by) -%}
        {{ (today if today > now() else today + timedelta(days=1)).isoformat() }}
    response_variable: best
  - variables:
      message: >-
        {% set decimal_mark = '.' -%}
        {% set currency = (state_attr(price_sensor, 'unit_of_measurement') or '').split('/')[0] -%}
        {% macro money(cost) -%}
          {{ '%.2f %s' | format(cost, currency) | replace('.', decimal_mark) | trim -}}
        {% endmacro -%}
        {% set name = device_attr(appliance, 'name_by_user') or device_attr(appliance, 'name') -%}
        {% set start = (best.start | as_datetime).strftime('%H:%M') -%}
        {{ name }} is cheapest to start at {{ start }}, for about {{ money(best.cost) }}.
        {%- if best.cost_at_earliest is not none and money(best.cost_at_earliest) != money(best.cost) %}
        Starting now would cost {{ money(best.cost_at_earliest) }}.
        {%- endif %}
  - if: "{{ start_helpers | count > 0 }}"
    then:
      - action: input_datetime.set_datetime
        target:
          entity_id: !input start_helpers
        data:
          # A time that has just passed would trigger nothing.
          timestamp: "{{ [best.start | as_timestamp, now().timestamp() + 5] | max }}"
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
