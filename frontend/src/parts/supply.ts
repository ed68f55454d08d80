import { html } from "lit";
import { cost } from "../costs";
import { sum } from "../home";
import { energy, percent, t } from "../locale";
import type { Home } from "../types";
import { card } from "./bits";
import "./facts";

const SOURCES = ["grid_in", "solar_in", "battery_in"] as const;

/** Says how solar and a battery are priced, wherever the home has used either. */
export function supplyNote(home: Home) {
  const costs = home.overview.costs;
  const used = (source: number) =>
    Object.values(costs?.spent ?? {}).some((it) => (it.kwh_from[source] ?? 0) > 0.001);
  const notes = [
    used(1) && t(costs?.pays_for_export ? "solar_price_note" : "solar_free_note"),
    used(2) && t("battery_price_note"),
  ].filter(Boolean);
  return notes.length ? html`<p class="small">${notes.join(" ")}</p>` : "";
}

/** An appliance's shares of the grid, solar and battery, unless the home has only the grid. */
export function supplyCard(home: Home, id: string) {
  const [spent, note] = [home.overview.costs?.spent[id], supplyNote(home)];
  const from = note ? spent?.kwh_from : home.overview.kwh_from[id];
  if (!from || !sum(from)) return "";
  const facts = SOURCES.map((source, index) => {
    const kwh = from[index] ?? 0;
    return {
      label: t(source),
      value: kwh > 0.0005 ? percent(kwh / sum(from)) : undefined,
      note: [energy(kwh), cost(home, spent?.cost_from[index])].filter(Boolean).join(" · "),
    };
  });
  return card(t("supply"), html`<af-facts .facts=${facts}></af-facts>${note}`);
}
