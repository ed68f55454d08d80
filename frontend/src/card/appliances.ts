/** Reads the appliances from their entities, which everyone who can log in may see. */
import type { Hass } from "../feed";

export const DOMAIN = "appliance_finder";

export interface State {
  entity_id: string;
  state: string;
  attributes: { icon?: string; runs_by_itself?: boolean; waiting_since?: string };
}

interface Entity {
  entity_id: string;
  platform?: string;
  device_id?: string;
  translation_key?: string;
  hidden?: boolean;
}

/** The little of Home Assistant's frontend that the card relies on. */
export interface CardHass extends Pick<Hass, "config"> {
  locale: Hass["locale"] & { time_zone: "local" | "server" };
  states: Record<string, State>;
  entities: Record<string, Entity>;
  devices: Record<string, { name: string | null; name_by_user: string | null }>;
  formatEntityState(state: State): string;
  callService(domain: string, action: string, data: object): Promise<unknown>;
}

// In the order in which they are listed.
const STATUSES = ["waiting", "running", "idle", "unavailable"] as const;

export interface Appliance {
  name: string;
  status: (typeof STATUSES)[number];
  /** Its Running entity. */
  entityId: string;
  icon?: string;
  /** Its programme and its phase, as far as they are known. */
  doing: string[];
  /** From 0 to 1. */
  progress?: number;
  finishesAt?: number;
  waitingSince?: number;
  /** The button that says that it has been emptied. */
  buttonId?: string;
}

type Entities = Record<string, Entity | undefined>;

// The states change many times a second, and the registry hardly ever.
const devices = new WeakMap<object, Map<string, Entities>>();

/** Returns each device's entities, by their translation keys, which survive any renaming. */
function byDevice(registry: CardHass["entities"]): Map<string, Entities> {
  let found = devices.get(registry);
  if (found) return found;
  devices.set(registry, (found = new Map()));
  for (const entity of Object.values(registry)) {
    const { platform, device_id: device, translation_key: key } = entity;
    if (platform === DOMAIN && device && key) {
      found.set(device, { ...found.get(device), [key]: entity });
    }
  }
  return found;
}

const seconds = (time?: string) => (time ? Date.parse(time) / 1000 : undefined);

function read(hass: CardHass, device: string, entities: Entities, running: State): Appliance {
  const known = (key: string) => {
    const state = hass.states[entities[key]?.entity_id ?? ""];
    return state && !["unknown", "unavailable"].includes(state.state) ? state : undefined;
  };
  const [phase, progress] = [known("phase"), known("progress")];
  const waitingSince = seconds(known("needs_emptying")?.attributes.waiting_since);
  const atRest = running.state === "off" ? "idle" : "unavailable";
  return {
    name: hass.devices[device]?.name_by_user ?? hass.devices[device]?.name ?? "",
    // A plug that is switched off after the run leaves the wait known.
    status: running.state === "on" ? "running" : waitingSince ? "waiting" : atRest,
    entityId: running.entity_id,
    icon: running.attributes.icon,
    doing: [known("programme")?.state ?? [], phase ? hass.formatEntityState(phase) : []].flat(),
    progress: progress && Number(progress.state) / 100,
    finishesAt: seconds(known("finish_time")?.state),
    waitingSince,
    buttonId: entities.emptied?.entity_id,
  };
}

/** Returns the chosen devices' appliances, or else all those that someone starts. */
export function appliances(hass: CardHass, chosen: string[]): Appliance[] {
  return [...byDevice(hass.entities)]
    .flatMap(([device, entities]) => {
      const running = hass.states[entities.running?.entity_id ?? ""];
      const isWanted = chosen.length
        ? chosen.includes(device)
        : !running?.attributes.runs_by_itself && !entities.running?.hidden;
      return running && isWanted ? read(hass, device, entities, running) : [];
    })
    .sort(
      (a, b) =>
        STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || a.name.localeCompare(b.name),
    );
}
