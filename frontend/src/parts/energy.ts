import { mdiChevronLeft, mdiChevronRight } from "@mdi/js";
import { css, html, LitElement } from "lit";
import { property, state } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { energyChart, isEstimated, type Series } from "../charts/drawings";
import { cost, totalCost } from "../costs";
import { element } from "../element";
import {
  ALWAYS_ON_COLOUR,
  colourOf,
  nameOf,
  OTHER_COLOUR,
  ranked,
  roughly,
  SMALL_COLOUR,
  sum,
  UNSETTLED_COLOUR,
} from "../home";
import { clock, counted, date, day, energy, t, weekday } from "../locale";
import { shared } from "../styles";
import { ALWAYS_ON, type Cost, type Home, OTHER, type Periods, UNSETTLED } from "../types";
import { icon } from "./bits";
import { supplyNote } from "./supply";

type Span = "day" | "week";
type Priced = Series & { costs: Cost[] };
const COLUMNS = { day: 24, week: 7 };

/** A day or a week of the home's energy, stacked by appliance. */
@element("af-energy")
export class Energy extends LitElement {
  @property({ attribute: false }) home!: Home;
  @property() span: Span = "day";
  @state() private pagesBack = 0;

  static override styles = [
    shared,
    css`
      .card {
        --height: 280px;
        height: 100%;
      }
      header {
        justify-content: space-between;
      }
      .controls {
        gap: 4px;
      }
      [aria-pressed="false"] {
        color: var(--af-muted);
      }
      ul {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(min(100%, 280px), 1fr));
        gap: 6px 32px;
      }
      .swatch {
        flex: none;
        width: 14px;
        height: 14px;
        border-radius: 3px;
      }
      .estimated {
        background-image: repeating-linear-gradient(135deg, #fff7 0 1.5px, transparent 0 5px);
      }
      .cost {
        min-width: 48px;
      }
    `,
  ];

  override render() {
    const { home, span } = this;
    const periods = span === "day" ? home.overview.hourly : home.overview.daily;
    const end = Math.max(periods.starts.length - this.pagesBack * COLUMNS[span], 1);
    const first = Math.max(end - COLUMNS[span], 0);
    const starts = periods.starts.slice(first, end);
    const series = this.series(periods, first, end);
    const total = sum(series.flatMap((it) => it.kwh));
    const [from = 0, until = from] = [starts[0], starts.at(-1)];
    const dates = [...new Set([date(from), date(until)])].join(" – ");
    const costs = starts.map((_, index) => totalCost(series.map((it) => it.costs[index])));
    const columns = {
      costs: costs.map((it) => cost(home, it)),
      ticks: starts.map(span === "day" ? clock : weekday),
      titles: starts.map((it) => (span === "day" ? `${day(it)}, ${clock(it)}` : day(it))),
      series,
    };
    return html`<section class="card">
      <header class="row wrap">
        <div>
          <h2>${t("energy")}</h2>
          <p class="muted">
            ${[dates, energy(total), cost(home, totalCost(costs))].filter(Boolean).join(" · ")}
          </p>
        </div>
        <div class="row controls">
          ${this.spanButton("day")} ${this.spanButton("week")}
          ${this.pageButton(1, t("earlier"), mdiChevronLeft, first === 0)}
          ${this.pageButton(-1, t("later"), mdiChevronRight, this.pagesBack === 0)}
        </div>
      </header>
      ${energyChart(t("energy_label", { dates }), columns)}
      <ul>
        ${series.map((it) => this.legend(it))}
      </ul>
      ${series.some(isEstimated) ? html`<p class="small">${t("estimates_note")}</p>` : ""}
      ${supplyNote(home)}
    </section>`;
  }

  private series(periods: Periods, first: number, end: number): Priced[] {
    const { home } = this;
    const kwh = (key: string) => periods.kwh[key]?.slice(first, end) ?? [];
    const known = home.overview.costs?.[this.span === "day" ? "hourly" : "daily"];
    const costs = (key: string) => known?.[key]?.slice(first, end) ?? [];
    const all = ranked(home).map((it) => ({
      name: nameOf(home, it.id),
      colour: colourOf(home, it.id),
      kwh: kwh(it.id),
      costs: costs(it.id),
      estimatedKwh: periods.estimated_kwh[it.id]?.slice(first, end) ?? [],
    }));
    all.sort((a, b) => sum(b.kwh) - sum(a.kwh));
    const small = all.filter((it) => it.colour === SMALL_COLOUR);
    const added = (rows: number[][]) =>
      kwh(OTHER).map((_, index) => sum(rows.map((row) => row[index] ?? 0)));
    const together = {
      name: counted("more_appliances", small.length),
      colour: SMALL_COLOUR,
      kwh: added(small.map((it) => it.kwh)),
      costs: costs(OTHER).map((_, index) => totalCost(small.map((it) => it.costs[index]))),
      estimatedKwh: added(small.map((it) => it.estimatedKwh)),
    };
    return [
      {
        name: t("always_on"),
        colour: ALWAYS_ON_COLOUR,
        kwh: kwh(ALWAYS_ON),
        costs: costs(ALWAYS_ON),
        estimatedKwh: kwh(ALWAYS_ON),
      },
      ...(small.length > 1 ? [...all.filter((it) => !small.includes(it)), together] : all),
      {
        name: t("other"),
        colour: OTHER_COLOUR,
        kwh: kwh(OTHER),
        costs: costs(OTHER),
        estimatedKwh: [],
      },
      {
        name: t("unsettled"),
        colour: UNSETTLED_COLOUR,
        kwh: kwh(UNSETTLED),
        costs: costs(UNSETTLED),
        estimatedKwh: [],
      },
    ].filter((it) => sum(it.kwh) > 0);
  }

  private spanButton(span: Span) {
    const choose = () => {
      this.span = span;
      this.pagesBack = 0;
    };
    const chosen = span === this.span;
    return html`<button class=${chosen ? "tonal" : ""} aria-pressed=${chosen} @click=${choose}>
      ${t(span)}
    </button>`;
  }

  private pageButton(by: number, label: string, path: string, disabled: boolean) {
    // A button that is really disabled would drop the keyboard's focus.
    const turn = () => (this.pagesBack += disabled ? 0 : by);
    return html`<button class="icon" aria-label=${label} aria-disabled=${disabled} @click=${turn}>
      ${icon(path)}
    </button>`;
  }

  private legend(series: Priced) {
    const { name, colour, kwh } = series;
    const estimated = isEstimated(series);
    const price = cost(this.home, totalCost(series.costs));
    return html`<li class="row">
      <span
        class="swatch ${estimated ? "estimated" : ""}"
        style=${styleMap({ backgroundColor: colour })}
      ></span>
      <span class="grow">${name}</span>
      <span class="figure">${roughly(energy(sum(kwh)), estimated)}</span>
      ${price && html`<span class="figure muted cost">${price}</span>`}
    </li>`;
  }
}
