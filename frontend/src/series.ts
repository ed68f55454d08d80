/** Turns a row of periods into what the energy chart stacks, with what each part cost. */
import type { Series } from "./charts/drawings";
import {
  ALWAYS_ON_COLOUR,
  colourOf,
  nameOf,
  OTHER_COLOUR,
  ranked,
  SMALL_COLOUR,
  sum,
  UNSETTLED_COLOUR,
} from "./home";
import { counted, t } from "./locale";
import type { LongView } from "./long-view";
import { ALWAYS_ON, type Cost, type Home, OTHER, UNSETTLED } from "./types";

export type Priced = Series & { costs: Cost[]; unpriced: boolean[] };

const mapped = <From, To>(rows: Record<string, From[]>, map: (row: From[]) => To[]) =>
  Object.fromEntries(Object.entries(rows).map(([key, row]) => [key, map(row)]));

/** Returns some of the last month's hours or days, in the shape of a long view. */
export function recent(home: Home, by: "hourly" | "daily", count: number, back: number): LongView {
  const periods = home.overview[by];
  const end = Math.max(periods.starts.length - back * count, 1);
  const cut = <T>(row: T[]) => row.slice(Math.max(end - count, 0), end);
  const costs = mapped(home.overview.costs?.[by] ?? {}, cut);
  const kwh = mapped(periods.kwh, cut);
  return {
    starts: cut(periods.starts),
    kwh,
    estimated_kwh: { ...mapped(periods.estimated_kwh, cut), [ALWAYS_ON]: kwh[ALWAYS_ON] ?? [] },
    costs,
    unpriced: mapped(costs, (row) => row.map((it) => it === null)),
    has_earlier: end > count,
    house_since: null,
  };
}

/** Adds up the costs that are known. With none, it is unknown. */
export const knownCost = (costs: (Cost | undefined)[]): Cost =>
  costs.some((it) => typeof it === "number") ? sum(costs.map((it) => it ?? 0)) : null;

/** Returns the series that have any energy, from the bottom of the stack up. */
export function stack(home: Home, view: LongView): Priced[] {
  const series = (name: string, colour: string, ...keys: string[]): Priced => {
    const columns = <T>(rows: Record<string, T[]>) =>
      view.starts.map((_, index) => keys.flatMap((key) => rows[key]?.[index] ?? []));
    return {
      name,
      colour,
      kwh: columns(view.kwh).map((it) => sum(it)),
      estimatedKwh: columns(view.estimated_kwh).map((it) => sum(it)),
      costs: columns(view.costs).map(knownCost),
      unpriced: columns(view.unpriced).map((it) => it.some(Boolean)),
    };
  };
  const ids = ranked(home)
    .map((it) => it.id)
    .filter((id) => id in view.kwh)
    .sort((a, b) => sum(view.kwh[b]) - sum(view.kwh[a]));
  const small = ids.filter((id) => colourOf(home, id) === SMALL_COLOUR);
  const together = small.length > 1 ? small : [];
  return [
    series(t("always_on"), ALWAYS_ON_COLOUR, ALWAYS_ON),
    ...ids
      .filter((id) => !together.includes(id))
      .map((id) => series(nameOf(home, id), colourOf(home, id), id)),
    series(counted("more_appliances", together.length), SMALL_COLOUR, ...together),
    series(t("other"), OTHER_COLOUR, OTHER),
    series(t("unsettled"), UNSETTLED_COLOUR, UNSETTLED),
  ].filter((it) => sum(it.kwh) > 0);
}
