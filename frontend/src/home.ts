/** Small questions about a home that several views ask. */
import { defaultName } from "./kinds";
import { t } from "./locale";
import type { Appliance, Home, Programme, Suggestion } from "./types";

// From the Observable 10 scheme, which is legible on light and dark.
const PALETTE = [
  "#4269d0",
  "#efb118",
  "#ff725c",
  "#3ca951",
  "#a463f2",
  "#6cc5b0",
  "#ff8ab7",
  "#9c6b4e",
  "#97bbf5",
];
export const SMALL_COLOUR = "#b5a642";
export const ALWAYS_ON_COLOUR = "#66788a";
export const OTHER_COLOUR = "#969ea8aa";
export const UNSETTLED_COLOUR = "#969ea840";

export const sum = (values: number[] = []): number => values.reduce((a, b) => a + b, 0);

export function nameOf(home: Home, id: string): string {
  const kind = home.overview.appliances.find((it) => it.id === id)?.kind;
  return home.names[id] ?? (kind ? defaultName(kind) : t("appliance"));
}

export const programmeName = (it: Programme): string =>
  it.name ?? t("programme", { number: it.id });

// Every appliance's colour asks for this, each time that the live power changes.
const rankings = new WeakMap<Home, Appliance[]>();

/** Returns the appliances, the hungriest first. */
export function ranked(home: Home): readonly Appliance[] {
  const { appliances, daily } = home.overview;
  const ranking =
    rankings.get(home) ??
    [...appliances].sort((a, b) => sum(daily.kwh[b.id]) - sum(daily.kwh[a.id]));
  rankings.set(home, ranking);
  return ranking;
}

/**
 * The hungriest appliances have a colour each, and the rest share one. Colours go by the order in
 * which they were added, so that they do not swap when one overtakes another.
 */
export function colourOf(home: Home, id: string): string {
  const hungriest = ranked(home).slice(0, PALETTE.length);
  const coloured = home.overview.appliances.filter((it) => hungriest.includes(it));
  return PALETTE[coloured.findIndex((it) => it.id === id)] ?? SMALL_COLOUR;
}

export const isQuestion = (it: Suggestion): boolean => it.moved !== null || it.replaces !== null;

export const whereMeasured = (it: Appliance): string =>
  it.plug
    ? t(it.in_mains ? "on_plug_and_mains" : "on_plug", { plug: it.plug })
    : t(it.in_mains ? (it.had_plug ? "followed" : "in_mains") : "unmeasured");

/** Whether any of what an appliance has used lately is an estimate from the mains. */
export const hasEstimates = (home: Home, it: Appliance): boolean =>
  it.in_mains || it.id in home.overview.daily.estimated_kwh;

/** Marks a figure that was worked out from the mains. */
export const roughly = (text: string, estimated: boolean): string =>
  estimated ? `≈\u00a0${text}` : text;

export const applianceLink = (id: string): string => `#appliances/${encodeURIComponent(id)}`;
