/** What engine/views/ and panel/feed.py send. Times are Unix seconds. */
import type { Lessons, Timeline } from "./timeline";

export const ALWAYS_ON = "always_on";
export const OTHER = "other";
export const UNSETTLED = "unsettled";

export interface Run {
  start: number;
  end: number;
  energy_kwh: number;
  curve_w: number[];
  programme: string | null;
}

export interface Typical {
  duration_s: number;
  power_w: number;
  energy_kwh: number;
  /** What it draws while it is on, which is more than its mean if it runs in bursts. */
  switched_w: number;
}

/** A plug that never switches off. */
export interface Steady {
  power_w: number;
  duration_s: number;
}

export interface Usage {
  run_count: number;
  typical: Typical | null;
  example: Run | null;
  hours: number[];
  usual_hours: [number, number][];
  last_runs: Run[];
  /** The starts of those that are estimates from the mains. */
  estimated_runs: number[];
}

export interface Candidate {
  kind: string;
  probability: number;
}

export interface Verdict {
  candidates: Candidate[];
  sure: boolean;
}

export interface Reason {
  why:
    | "plug_power"
    | "plug_name"
    | "usual_room"
    | "runs_after"
    | "runs_with"
    | "mains_shape"
    | "mains_steps"
    | "state"
    | "usual_block";
  name: string;
}

export interface Suggestion {
  id: string;
  plug: string | null;
  replaces: string | null;
  moved: string | null;
  verdict: Verdict;
  reasons: Reason[];
  usage: Usage;
  steady: Steady | null;
  daily_kwh: number;
}

export interface Neighbour {
  plug: string;
  appliance: string | null;
}

export interface Programme {
  id: string;
  name: string | null;
  run_count: number;
  duration_s: number | null;
  energy_kwh: number | null;
}

export interface Appliance {
  id: string;
  kind: string;
  plug: string | null;
  had_plug: boolean;
  /** Whether any of its power is estimated from the mains now. */
  in_mains: boolean;
  verdict: Verdict | null;
  reasons: Reason[];
  usage: Usage;
  steady: Steady | null;
  daily_kwh: number;
  company: { rooms: string[]; runs_with: Neighbour[]; runs_after: Neighbour[] };
  standby: { power_w: number; yearly_kwh: number } | null;
  remaining_s: number | null;
  programmes: Programme[];
  lent: boolean;
  follow_quality: number | null;
}

export type Fault =
  | "slow_meter"
  | "negative_mains"
  | "plugs_exceed_mains"
  | "nonsense"
  | "false_readings"
  | "stuck_power"
  | "wrong_power"
  | "wrong_counter"
  | "frozen_mains";

export interface Sensor {
  name: string;
  role:
    | "plug"
    | "mains"
    | "export"
    | "solar"
    | "battery"
    | "reactive"
    | "apparent"
    | "power_factor"
    | "counter";
  available: boolean;
  interval_s: number | null;
  allows:
    | "waiting"
    | "plug_fast"
    | "plug_minutely"
    | "plug_seldom"
    | "mains_fast"
    | "mains_minutely"
    | "mains_slow"
    | "supply"
    | "motors"
    | "exact_energy";
  faults: Fault[];
}

export interface Watched {
  id: string;
  plug: string | null;
  run_count: number;
  typical: Typical | null;
  steady: Steady | null;
  candidates: Candidate[];
}

export interface Periods {
  starts: number[];
  kwh: Record<string, number[]>;
  /** The part of each appliance's that is an estimate from the mains, where it has any. */
  estimated_kwh: Record<string, number[]>;
}

/** What a month's energy cost, as far as it has a price. */
export interface Spent {
  cost: number;
  priced_kwh: number;
  /** From the grid, solar and battery, in that order. */
  kwh_from: number[];
  cost_from: number[];
}

/** Null where there was no price. */
export type Cost = number | null;

export interface Costs {
  /** Beside the energy of the same periods, under the same keys. */
  hourly: Record<string, Cost[]>;
  daily: Record<string, Cost[]>;
  /** By appliance or suggestion. The runs are its last runs. */
  spent: Record<string, Spent>;
  runs: Record<string, Cost[]>;
  /** The mean price for something that is on all the time. */
  steady_price: number | null;
  pays_for_export: boolean;
}

export interface Insight {
  type: "always_on_rose" | "uses_more" | "high_standby" | "running_long";
  appliance: string | null;
  since: number;
  before_w: number;
  after_w: number;
  /** What the difference comes to in a year, or what the run has used so far. */
  kwh: number;
  cost: Cost;
}

export interface Overview {
  insights: Insight[];
  costs: Costs | null;
  /** In a home without prices: each appliance's kWh from the grid, solar and battery. */
  kwh_from: Record<string, number[]>;
  now: number;
  began: number | null;
  time_zone: string;
  has_mains: boolean;
  hourly: Periods;
  daily: Periods;
  appliances: Appliance[];
  suggestions: Suggestion[];
  learning: {
    sensors: Sensor[];
    faults: Fault[];
    watched: Watched[];
    has: Record<string, boolean | null>;
    awaited: string[];
  };
}

/** A whole download's energy. */
export interface Totals {
  start: number;
  end: number;
  total_kwh: number;
  always_on_kwh: number;
  other_kwh: number;
  appliances_kwh: Record<string, number>;
  /** By appliance, always-on and other. It is empty without prices. */
  costs: Record<string, Cost>;
}

/** What a plug knows of the time before its appliance's own statistics. */
export interface Past {
  appliance: string;
  plug: string;
  plug_name: string;
  /** From when the plug's statistics go, if it has any, and where the appliance's own begin. */
  first: number | null;
  until: number;
  /** What has been given to the appliance so far. */
  given: [number, number] | null;
  kwh: number;
  is_copying: boolean;
}

export interface Home {
  pasts: Past[];
  overview: Overview;
  /** Only a report has these. */
  totals?: Totals;
  month?: { timeline: Timeline; lessons: Lessons };
  /** Each appliance's name and each suggestion's title. */
  names: Record<string, string>;
  /** In a report it is empty, unless the price was given a unit. */
  currency: string;
  ignored: Record<string, string>;
  areas: Record<string, string>;
  suggested_areas: Record<string, string | null>;
  devices: Record<string, string>;
  /** Appliances that are not on the Energy dashboard; null where there can be no dashboard. */
  unlisted: string[] | null;
  /** For each appliance that the dashboard may count twice, the meters that may include it. */
  meter_questions: Record<string, Record<string, string>>;
}

/** Grid + solar + battery = house. A term is null if nothing measures it. */
export interface Balance {
  grid_w: number | null;
  solar_w: number | null;
  battery_w: number | null;
  house_w: number | null;
}

/** A report has none of this, and nothing in it can be changed. */
export interface Live {
  loads: Record<string, { power_w: number | null; running: boolean }>;
  /** Null without a mains, and until the history has been read. */
  balance: Balance | null;
  /** How much of the history has been read; null once all of it has. */
  progress: number | null;
}

export type FeedEvent = { home: Home } | { live: Live } | { closed: true };

/** What a command answers, if it has added an appliance. */
export type Reply = { id?: string; name?: string } | null;

/** Rejects with an Error whose message is for the user. */
export type Send = (command: Command) => Promise<Reply>;

/** One of websocket.py's commands, without the domain. */
export type Command = { type: string } & Record<string, string | number | boolean | File>;
