import { mdiDotsHorizontal, mdiPowerStandby } from "@mdi/js";
import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { element } from "../element";
import {
  ALWAYS_ON_COLOUR,
  applianceLink,
  colourOf,
  nameOf,
  OTHER_COLOUR,
  ranked,
  roughly,
  sum,
} from "../home";
import { kindIcon } from "../kinds";
import { clock, day, duration, energy, power, t } from "../locale";
import { shared } from "../styles";
import { ALWAYS_ON, type Appliance, type Home, type Live, OTHER } from "../types";
import "./balance";
import { avatar } from "./bits";

// With this many appliances, the card is as tall as the chart beside it.
const ROWS = 4;
const STANDBY_WANDERS_W = 5;

/** What is drawing power at this moment. */
@element("af-running")
export class Running extends LitElement {
  @property({ attribute: false }) home!: Home;
  @property({ attribute: false }) live!: Live;

  static override styles = [
    shared,
    css`
      .card {
        height: 100%;
        gap: 8px;
      }
      .total {
        font-size: 36px;
        line-height: 1.2;
        font-variant-numeric: tabular-nums;
      }
      h3 {
        margin-top: 8px;
      }
      a {
        color: inherit;
      }
    `,
  ];

  override render() {
    const { home, live } = this;
    const known = Object.values(live.loads).flatMap((it) => it.power_w ?? []);
    const busy = ranked(home).filter((it) => this.isBusy(it));
    const idle = home.overview.appliances.filter((it) => !busy.includes(it));
    // An appliance's standby counts as always on here, so that the rows add up to the total.
    const standbyW = sum(idle.map((it) => this.watts(it.id) ?? 0));
    const alwaysOnW = (this.watts(ALWAYS_ON) ?? 0) + standbyW;
    const otherW = this.watts(OTHER);
    // Estimates can overshoot for some minutes, so the total is what the meter says.
    const totalW = live.balance?.house_w ?? sum(known);
    return html`<section class="card">
      <h2>${t("right_now")}</h2>
      <p class="total">${otherW === null ? t("unavailable") : power(totalW)}</p>
      ${this.balance()}
      ${idle.length && !busy.length ? html`<p class="muted">${t("none_running")}</p>` : ""}
      <ul class="divided">
        ${busy.map((it) => this.appliance(it))}
        ${
          otherW === null || alwaysOnW > 0
            ? this.row(
                avatar(mdiPowerStandby, ALWAYS_ON_COLOUR),
                t("always_on"),
                t("always_on_text"),
                otherW === null
                  ? t("unavailable")
                  : roughly(power(alwaysOnW), home.overview.has_mains),
              )
            : ""
        }
        ${
          otherW === null
            ? ""
            : this.row(
                avatar(mdiDotsHorizontal, OTHER_COLOUR),
                t("other"),
                t("other_text"),
                power(otherW),
              )
        }
      </ul>
      ${this.recent(idle, ROWS - busy.length)}
    </section>`;
  }

  /** A start takes some seconds to be sure of, and its power is not standby meanwhile. */
  private isBusy({ id, standby }: Appliance): boolean {
    const aboveW = (this.watts(id) ?? 0) - (standby?.power_w ?? 0);
    return Boolean(this.live.loads[id]?.running) || aboveW > STANDBY_WANDERS_W;
  }

  /** With the grid alone there is no sum to show here. The Learning tab has it always. */
  private balance() {
    const { balance } = this.live;
    return balance && (balance.solar_w ?? balance.battery_w) !== null
      ? html`<af-balance .balance=${balance}></af-balance>`
      : "";
  }

  private recent(idle: Appliance[], count: number) {
    const rows = idle
      .flatMap((it) => it.usage.last_runs.slice(0, 1).map((run) => ({ it, run })))
      .sort((a, b) => b.run.end - a.run.end)
      .slice(0, Math.max(count, 0))
      .map(({ it, run }) =>
        this.applianceRow(
          it,
          `${day(run.end)}, ${clock(run.end)}`,
          roughly(energy(run.energy_kwh), it.usage.estimated_runs.includes(run.start)),
        ),
      );
    return rows.length
      ? html`<h3>${t("finished_last")}</h3>
          <ul class="divided">
            ${rows}
          </ul>`
      : "";
  }

  private watts(key: string): number | null {
    return this.live.loads[key]?.power_w ?? null;
  }

  private appliance(it: Appliance) {
    const watts = this.watts(it.id);
    const estimated = it.in_mains;
    const state = t(this.live.loads[it.id]?.running ? "running" : "drawing");
    const notes = [
      it.remaining_s ? t("remaining", { duration: duration(it.remaining_s, 60) }) : state,
      estimated ? t("estimate") : "",
    ];
    const figure = watts === null ? t("unavailable") : roughly(power(watts), estimated);
    return this.applianceRow(it, notes.filter(Boolean).join(" · "), figure);
  }

  private applianceRow(it: Appliance, note: string, figure: string) {
    const name = html`<a href=${applianceLink(it.id)}>${nameOf(this.home, it.id)}</a>`;
    return this.row(avatar(kindIcon(it.kind), colourOf(this.home, it.id)), name, note, figure);
  }

  private row(picture: unknown, name: unknown, note: string, figure: string) {
    return html`<li class="row">
      ${picture}
      <div class="grow">
        <p>${name}</p>
        <p class="small">${note}</p>
      </div>
      <span class="figure">${figure}</span>
    </li>`;
  }
}
