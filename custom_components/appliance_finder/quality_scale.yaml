rules:
  # Bronze
  action-setup: done
  appropriate-polling:
    status: exempt
    comment: Readings are pushed to it.
  brands:
    status: done
    comment: The icon is in brand/.
  common-modules: done
  config-flow-test-coverage: done
  config-flow: done
  dependency-transparency:
    status: done
    comment: Its one requirement, river, is open source and on PyPI.
  docs-actions: done
  docs-conditions: done
  docs-high-level-description: done
  docs-installation-instructions: done
  docs-removal-instructions: done
  docs-triggers: done
  entity-event-setup: done
  entity-unique-id: done
  has-entity-name: done
  runtime-data: done
  test-before-configure:
    status: done
    comment: The flow checks each sensor's unit and role.
  test-before-setup:
    status: done
    comment: Set-up fails with a message if the table of kinds cannot be read.
  unique-config-entry: done

  # Silver
  action-exceptions: done
  config-entry-unloading: done
  docs-configuration-parameters:
    status: exempt
    comment: It has no options.
  docs-installation-parameters: done
  entity-unavailable:
    status: done
    comment: >-
      Running and power go unavailable with their source. Totals, last runs and kinds are still
      true then, and triggers would ignore an event that followed `unavailable`.
  integration-owner:
    status: todo
    comment: >-
      It needs a real GitHub account in the manifest's codeowners, and the project has none yet.
      Whoever publishes it adds theirs.
  log-when-unavailable:
    status: done
    comment: Once for each appliance, when nothing measures it and when it is back.
  parallel-updates: done
  reauthentication-flow:
    status: exempt
    comment: It has no credentials.
  test-coverage: done

  # Gold
  devices: done
  diagnostics: done
  discovery-update-info:
    status: exempt
    comment: It has no network addresses.
  discovery:
    status: exempt
    comment: There is nothing on the network to find. It raises discovery flows for appliances.
  docs-data-update: done
  docs-examples: done
  docs-known-limitations: done
  docs-supported-devices:
    status: done
    comment: docs/setup.md says what a sensor must be like. It talks to no device itself.
  docs-supported-functions: done
  docs-troubleshooting: done
  docs-use-cases: done
  dynamic-devices: done
  entity-category:
    status: done
    comment: Every entity is a primary one.
  entity-device-class: done
  entity-disabled-by-default: done
  entity-translations: done
  exception-translations: done
  icon-translations:
    status: done
    comment: The running sensor alone takes its icon from the table of kinds.
  reconfiguration-flow: done
  repair-issues: done
  stale-devices:
    status: done
    comment: A device goes with its subentry. Only the user can say that an appliance has gone.

  # Platinum
  async-dependency:
    status: exempt
    comment: river only computes, and does so off the event loop.
  inject-websession:
    status: exempt
    comment: It makes no requests.
  strict-typing: done
