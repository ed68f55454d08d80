blueprint:
  name: Notify when an appliance finishes
  description: Says that it has finished, and can remind you until it has been emptied.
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
    only_at_home:
      name: Only those who are at home
      description: If nobody is, the first to come home is told what is waiting to be emptied.
      default: false
      selector:
        boolean:
    remind_every:
      name: Remind every
      description: Reminds you until a washer, dishwasher or dryer is emptied. 0 means never.
      default: 0
      selector:
        number:
          min: 0
          max: 1440
          step: 5
          mode: box
          unit_of_measurement: min
    quiet_hours:
      name: Quiet hours
      description: Nothing is sent between these times. Afterwards you are told what still waits.
      icon: mdi:sleep
      collapsed: true
      input:
        quiet_from:
          name: Quiet from
          default: "00:00:00"
          selector:
            time:
        quiet_until:
          name: Quiet until
          description: If both times are the same, there are no quiet hours.
          default: "00:00:00"
          selector:
            time:
    own_text:
      name: Your own text
      icon: mdi:message-text-outline
      collapsed: true
      input:
        finished_text:
          name: When it has finished
          description: You can use {appliance}, {programme}, {duration}, {energy} and {cost}.
          default: ""
          selector:
            text:
        waiting_text:
          name: When it is waiting to be emptied
          description: You can use {appliance}.
          default: ""
          selector:
            text:

mode: queued

trigger_variables:
  only_at_home: !input only_at_home
  remind_every: !input remind_every
  quiet_from: !input quiet_from
  quiet_until: !input quiet_until

# Nothing waits inside a run, so a restart loses neither a held message nor a reminder.
triggers:
  - trigger: appliance_finder.finished
    id: finished
    target:
      entity_id: !input appliances
  - trigger: time
    at: !input quiet_until
    enabled: "{{ quiet_from != quiet_until }}"
  - trigger: state
    entity_id: zone.home
    enabled: "{{ only_at_home }}"
  - trigger: time_pattern
    id: tick
    minutes: /5
    enabled: "{{ remind_every > 0 or only_at_home or quiet_from != quiet_until }}"

variables:
  appliances: !input appliances
  notifiers: !input notifiers
  finished_text: !input finished_text
  waiting_text: !input waiting_text
  is_finish: "{{ trigger.id | default('') == 'finished' }}"
  is_quiet: >-
    {% set start, end = today_at(quiet_from), today_at(quiet_until) -%}
    {{ start <= now() < end if start <= end else not end <= now() < start }}
  # A phone is where its owner is. Whatever cannot be placed, such as a speaker, is at home.
  recipients: >-
    {% set found = namespace(notifiers=[]) -%}
    {% for notifier in ([notifiers] if notifiers is string else notifiers) -%}
      {% set trackers = device_entities(device_id(notifier) or '')
        | select('match', 'device_tracker') | list -%}
      {% set owners = namespace(ids=[]) -%}
      {% for it in states.person if it.attributes.get('device_trackers', []) | intersect(trackers) -%}
        {% set owners.ids = owners.ids + [it.entity_id] -%}
      {% endfor -%}
      {% set places = (owners.ids or trackers) | select('has_value') | map('states') | list -%}
      {% if not only_at_home or not places or 'home' in places -%}
        {% set found.notifiers = found.notifiers + [notifier] -%}
      {% endif -%}
    {% endfor -%}
    {{ found.notifiers }}
  # One that began to wait after the last message has not been told of yet.
  due: >-
    {% set found = namespace(appliances=[trigger.entity_id] if is_finish else []) -%}
    {% set told = as_timestamp(this.attributes.last_triggered, 0) -%}
    {% set every_s = remind_every * 60 if trigger.id | default('') == 'tick' else 0 -%}
    {% for appliance in ([appliances] if appliances is string else appliances) if not is_finish -%}
      {% for since in device_entities(device_id(appliance) or '')
        | map('state_attr', 'waiting_since') | select | map('as_timestamp') -%}
        {% set waited_s = now().timestamp() // 300 * 300 - since -%}
        {% if since > told or (0 < every_s <= waited_s and waited_s % every_s < 300) -%}
          {% set found.appliances = found.appliances + [appliance] -%}
        {% endif -%}
      {% endfor -%}
    {% endfor -%}
    {{ found.appliances }}

conditions:
  - "{{ due | count > 0 and not is_quiet and (recipients | count > 0 or not notifiers) }}"

actions:
  - repeat:
      for_each: "{{ due }}"
      sequence:
        - variables:
            message: >-
              {% set decimal_mark = '.' -%}
              {% if is_finish -%}
                {% set run = trigger.to_state.attributes -%}
                {% set took = (run.duration_s ~ ' s') if run.duration_s < 90
                  else (run.duration_s / 60) | round | int ~ ' min' -%}
                {% set used = ('%.2f kWh' | format(run.energy_kwh)) if run.energy_kwh >= 0.1
                  else ([run.energy_kwh * 1000, 1] | max) | round | int ~ ' Wh' -%}
                {% set cost = '%.2f %s' | format(run.cost, run.currency) if 'cost' in run else '' -%}
                {% set usual = '{appliance} has finished after {duration}. It used {energy}'
                  ~ (', which cost {cost}' if run.cost | default(0) else '') ~ '.' -%}
                {% set text = (finished_text or usual) | string
                  | replace('{duration}', took)
                  | replace('{energy}', used | replace('.', decimal_mark))
                  | replace('{cost}', cost | replace('.', decimal_mark))
                  | replace('{programme}', run.programme_name | default('')) -%}
              {% else -%}
                {% set text = waiting_text or '{appliance} is waiting to be emptied.' -%}
              {% endif -%}
              {{ text | string | replace('{appliance}', device_name(repeat.item)) }}
        - if: "{{ recipients | count > 0 }}"
          then:
            - action: notify.send_message
              target:
                entity_id: "{{ recipients }}"
              data:
                message: "{{ message }}"
          else:
            # Each reminder takes the place of the one before.
            - action: persistent_notification.create
              data: >-
                {{ dict(message=message) if is_finish
                  else dict(message=message, notification_id=repeat.item) }}
