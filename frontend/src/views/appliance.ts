import { mdiArrowLeft } from "@mdi/js";
import { css, html } from "lit";
import { property } from "lit/decorators.js";
import { curveChart, energyChart, hoursChart, steadily, usualHours } from "../charts/drawings";
import { cost, costAt, priceOf, totalCost, yearlyCost } from "../costs";
import { element } from "../element";
import { colourOf, hasEstimates, nameOf, roughly, sum, whereMeasured } from "../home";
import { kindIcon, kindName } from "../kinds";
import { date, day, duration, energy, list, power, t } from "../locale";
import { avatar, card, icon } from "../parts/bits";
import "../parts/energy";
import { type Fact, steadyFacts } from "../parts/facts";
import { pastNotice } from "../parts/past";
import { programmes } from "../parts/programmes";
import "../parts/runs";
import { supplyCard } from "../parts/supply";
import "../parts/teaching";
import "../parts/verdict";
import { shared } from "../styles";
import type { Appliance, Neighbour } from "../types";
import { View } from "./view";

@element("af-appliance")
export class AppliancePage extends View {
  @property({ attribute: false }) appliance!: Appliance;

  static override styles = [
    shared,
    css`
      .card {
        --height: 190px;
      }
      header h2 {
        font-size: 22px;
      }
      header {
        gap: 8px;
      }
      header .avatar {
        margin-inline-end: 4px;
      }
      dl {
        display: grid;
        grid-template-columns: auto 1fr;
        gap: 4px 16px;
      }
      dt {
        white-space: nowrap;
      }
    `,
  ];

  override render() {
    const { home, live, appliance } = this;
    const { id, kind, usage, verdict } = appliance;
    const [name, colour] = [nameOf(home, id), colourOf(home, id)];
    const about = [name === kindName(kind) ? "" : kindName(kind), whereMeasured(appliance)];
    return html`<div class="stack">
      <section class="card">
        <header class="row">
          <a class="button icon" href="#appliances" aria-label=${t("back")}
            >${icon(mdiArrowLeft)}</a
          >
          ${avatar(kindIcon(kind), colour)}
          <div class="grow">
            <h2>${name}</h2>
            <p class="muted">${about.filter(Boolean).join(" · ")}</p>
          </div>
          ${live?.loads[id]?.running ? html`<span class="chip good">${t("running")}</span>` : ""}
        </header>
        <af-facts .facts=${this.facts()}></af-facts>
      </section>
      ${card(t(home.overview.costs ? "cost_by_day" : "energy_by_day"), this.byDay(name, colour))}
      ${this.longView()} ${supplyCard(home, id)}
      <div class="columns">
        ${card(t("typical_run"), appliance.steady ? html`<p>${steadily(appliance.steady)}</p>` : curveChart(usage, colour))}
        ${card(t("habits"), [hoursChart(usage, colour), this.habits()])}
      </div>
      ${appliance.programmes.length ? programmes(appliance, Boolean(live)) : ""}
      <div class="columns">
        ${card(
          t("last_runs"),
          html`<af-runs
            .home=${home}
            .runs=${usage.last_runs}
            .costs=${home.overview.costs?.runs[id] ?? []}
            .programmes=${appliance.programmes}
            .owner=${live && id}
            .estimated=${usage.estimated_runs}
          ></af-runs>`,
        )}
        ${
          live
            ? html`<af-teaching .home=${home} .appliance=${appliance}></af-teaching>`
            : verdict &&
              card(
                t("what_it_is"),
                html`<af-verdict .verdict=${verdict} .reasons=${appliance.reasons}></af-verdict>`,
              )
        }
      </div>
    </div>`;
  }

  private longView() {
    const { home, send } = this;
    const { id } = this.appliance;
    // Without a recorder there are no statistics, and no dashboard either.
    if (!send || !home.unlisted) return "";
    return html`<af-energy .home=${home} .send=${send} only=${id} span="year"></af-energy>
      ${home.pasts.filter((it) => it.appliance === id).map((it) => pastNotice(home, it))}`;
  }

  private facts(): Fact[] {
    const { home, appliance } = this;
    const { usage, standby, steady, daily_kwh: kwh } = appliance;
    const mark = (text: string) => roughly(text, hasEstimates(home, appliance));
    const spent = (label: string, kwh: number, priced = costAt) => ({
      label,
      value: mark(energy(kwh)),
      note: priced(home, kwh, priceOf(home, appliance.id)),
    });
    const facts: Fact[] = [spent(t("per_day"), kwh), spent(t("per_year"), kwh * 365, yearlyCost)];
    if (usage.typical && !steady) {
      facts.push(spent(t("per_run"), usage.typical.energy_kwh), {
        label: t("runs_for"),
        value: duration(usage.typical.duration_s),
        note: t("at_power", { power: mark(power(usage.typical.power_w)) }),
      });
    }
    if (steady) facts.push(...steadyFacts(steady));
    if (standby) {
      const price = home.overview.costs?.steady_price ?? null;
      const yearly = yearlyCost(home, standby.yearly_kwh, price) ?? energy(standby.yearly_kwh);
      facts.push({
        label: t("standby"),
        value: power(standby.power_w),
        note: t("a_year", { amount: yearly }),
      });
    }
    return facts;
  }

  private byDay(name: string, colour: string) {
    const { home, appliance } = this;
    const { starts, kwh, estimated_kwh: estimates } = home.overview.daily;
    const estimatedKwh = estimates[appliance.id] ?? [];
    const costs = home.overview.costs?.daily[appliance.id] ?? [];
    const total = cost(home, totalCost(costs));
    const columns = {
      costs: costs.map((it) => cost(home, it)),
      ticks: starts.map(date),
      titles: starts.map(day),
      series: [{ name, colour, kwh: kwh[appliance.id] ?? [], estimatedKwh }],
    };
    return html`
      ${total && html`<p class="muted">${t("total")}: ${energy(sum(kwh[appliance.id]))} · ${total}</p>`}
      ${energyChart(t("energy_by_day"), columns)}
      ${estimatedKwh.length ? html`<p class="small">${t("estimates_note")}</p>` : ""}
    `;
  }

  private habits() {
    const { usage, company } = this.appliance;
    const named = (neighbours: Neighbour[]) =>
      list(neighbours.map((it) => (it.appliance ? nameOf(this.home, it.appliance) : it.plug)));
    const habits = [
      [t("usual_hours"), usualHours(usage) ?? t("no_pattern")],
      [t("rooms"), list(company.rooms)],
      [t("runs_with"), named(company.runs_with)],
      [t("runs_after"), named(company.runs_after)],
    ].filter(([, value]) => value);
    return html`<dl>
      ${habits.map(
        ([label, value]) =>
          html`<dt class="muted">${label}</dt>
            <dd>${value}</dd>`,
      )}
    </dl>`;
  }
}
