import { html } from "lit";
import { cost, yearlyCost } from "../costs";
import { applianceLink, nameOf } from "../home";
import { clock, day, energy, percent, power, t } from "../locale";
import type { Home, Insight } from "../types";
import { card } from "./bits";

const LISTED = 5;

/** What has changed and what wastes money, the dearest first. */
export function insights(home: Home) {
  const listed = home.overview.insights.slice(0, LISTED);
  if (!listed.length) return "";
  return card(
    t("insights"),
    html`<ul class="stack tight">
      ${listed.map((it) => row(home, it))}
    </ul>`,
  );
}

function row(home: Home, it: Insight) {
  const text = t(`insight_${it.type}`, {
    name: it.appliance ? nameOf(home, it.appliance) : "",
    power: power(it.after_w - it.before_w),
    share: percent(it.after_w / it.before_w - 1),
    day: day(it.since),
    time: clock(it.since),
  });
  const amount =
    it.type === "running_long"
      ? t("amount_so_far", { amount: cost(home, it.cost) ?? energy(it.kwh) })
      : t("a_year", { amount: yearlyCost(home, 1, it.cost) ?? energy(it.kwh) });
  return html`<li class="row">
    <span class="grow"
      >${it.appliance ? html`<a href=${applianceLink(it.appliance)}>${text}</a>` : text}</span
    >
    <span class="figure">${amount}</span>
  </li>`;
}
