started: &event
  target:
    entity:
      integration: appliance_finder
      domain: event

finished: *event
cancelled: *event
ran: *event
running_long: *event
overdue: *event
found: *event
