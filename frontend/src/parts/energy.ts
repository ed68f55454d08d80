import { mdiChevronLeft, mdiChevronRight } from "@mdi/js";
import { css, html, LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { type Columns, energyChart, isEstimated } from "../charts/drawings";
import { cost } from "../costs";
import { element } from "../element";
import { applianceLink, nameOf, roughly, sum } from "../home";
import * as say from "../locale";
import { energy, t } from "../locale";
import { Answer, type LongView } from "../long-view";
import { knownCost, type Priced, recent, stack } from "../series";
import { shared } from "../styles";
import type { Cost, Home, Send } from "../types";
import { icon } from "./bits";
import { supplyNote } from "./supply";

type Words = (time: number) => string;

/** What the axis says under a column, what its tooltip says, and how the span's ends are said. */
const SPANS = {
  day: [say.clock, (it) => `${say.day(it)}, ${say.clock(it)}`, say.date],
  week: [say.weekday, say.day, say.date],
  month: [say.date, say.day, say.monthAndYear],
  year: [say.month, say.monthAndYear, say.year],
  years: [say.year, say.year, say.year],
} satisfies Record<string, [Words, Words, Words]>;
type Span = keyof typeof SPANS;

const isLong = (span: Span) => span !== "day" && span !== "week";

/** The home's energy or its cost over a span of time, stacked by appliance. */
@element("af-energy")
export class Energy extends LitElement {
  @property({ attribute: false }) home!: Home;
  /** Absent in a report, which has no months and years. */
  @property({ attribute: false }) send?: Send;
  /** An appliance, to show its months and years alone. */
  @property() only = "";
  @property() span: Span = "day";
  @state() private pagesBack = 0;
  @state() private inMoney = false;
  private readonly long = new Answer<LongView, { type: string; span: Span }>(this);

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
        flex-wrap: wrap;
        gap: 4px;
      }
      .controls button:not(.icon) {
        padding-inline: 12px;
      }
      .controls.spread {
        justify-content: space-between;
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

  override willUpdate(changed: PropertyValues) {
    const { send, span, only, pagesBack: back } = this;
    const isNew = ["home", "only", "span", "pagesBack"].some((it) => changed.has(it));
    if (send && isLong(span) && isNew) {
      const asked = { type: "long_view", span, back, ...(only && { appliance: only }) };
      void this.long.ask(send, asked);
    }
  }

  override render() {
    const { home, only } = this;
    const [span, view] = this.shown();
    const series = view ? stack(home, view) : [];
    const [starts, ends] = [view?.starts ?? [], SPANS[span][2]];
    const dates = [...new Set([...starts.slice(0, 1), ...starts.slice(-1)].map(ends))].join(" – ");
    const total = view && energy(sum(series.flatMap((it) => it.kwh)));
    const price = this.price(series);
    const spans = (Object.keys(SPANS) as Span[]).filter((it) => (isLong(it) ? this.send : !only));
    return html`<section class="card">
      <header class="row">
        <div class="grow">
          <h2>${t(only ? "long_view" : "energy")}</h2>
          <p class="muted">${[dates, total, price].filter(Boolean).join(" · ") || t("loading")}</p>
        </div>
        ${this.pageButton(1, t("earlier"), mdiChevronLeft, !view?.has_earlier)}
        ${this.pageButton(-1, t("later"), mdiChevronRight, this.pagesBack === 0)}
      </header>
      <div class="row controls spread">
        <div class="row controls">${spans.map((it) => this.spanButton(it))}</div>
        ${price ? html`<div class="row controls">${[false, true].map((it) => this.unitButton(it))}</div>` : ""}
      </div>
      ${isLong(this.span) && this.long.error ? html`<p role="alert">${this.long.error}</p>` : ""}
      ${energyChart(t("energy_label", { dates }), this.columns(span, starts, series))}
      ${
        only
          ? ""
          : html`<ul>
              ${series.map((it) => this.legend(it))}
            </ul>`
      }
      ${this.notes(series, view?.house_since)} ${only ? "" : [supplyNote(home), this.offers()]}
    </section>`;
  }

  private shown(): [Span, LongView?] {
    const { home, span, pagesBack } = this;
    if (span === "day") return [span, recent(home, "hourly", 24, pagesBack)];
    if (span === "week") return [span, recent(home, "daily", 7, pagesBack)];
    return [this.long.last?.asked.span ?? span, this.long.last?.value];
  }

  /** Says what some series cost, in one column or in all. A month or more may lack some prices. */
  private price(series: Priced[], column?: number): string | undefined {
    const of = <T>(row: T[]) => (column === undefined ? row : row.slice(column, column + 1));
    const text = cost(this.home, knownCost(series.flatMap((it) => of(it.costs))));
    if (!text || !series.some((it) => of(it.unpriced).some(Boolean))) return text;
    return isLong(this.span) ? `${text}*` : undefined;
  }

  private columns(span: Span, starts: number[], series: Priced[]): Columns {
    const [ticks, titles] = [starts.map(SPANS[span][0]), starts.map(SPANS[span][1])];
    const costs = starts.map((_, column) => this.price(series, column));
    if (!this.inMoney || !this.price(series)) return { ticks, titles, series, costs };
    const spent = (it: Priced, kwh: number[]) =>
      it.costs.map((amount: Cost, at) => ((amount ?? 0) * (kwh[at] ?? 0)) / (it.kwh[at] || 1));
    return {
      ticks,
      titles: titles.map((it, at) => (costs[at]?.endsWith("*") ? `${it}*` : it)),
      series: series.map((it) => ({
        ...it,
        kwh: spent(it, it.kwh),
        estimatedKwh: spent(it, it.estimatedKwh),
      })),
      costs: [],
      currency: this.home.currency,
    };
  }

  private notes(series: Priced[], houseSince?: number | null) {
    const notes = [
      series.some(isEstimated) && t("estimates_note"),
      houseSince && t("house_since_note", { date: say.fullDate(houseSince) }),
      this.price(series)?.endsWith("*") && t("unpriced_note"),
    ].filter(Boolean);
    return notes.length ? html`<p class="small">${notes.join(" ")}</p>` : "";
  }

  private offers() {
    const { home } = this;
    const open = home.pasts.filter((it) => !it.given && !it.is_copying).map((it) => it.appliance);
    if (!isLong(this.span) || !open.length) return "";
    const links = [...new Set(open)].map(
      (id, at) => html`${at ? ", " : ""}<a href=${applianceLink(id)}>${nameOf(home, id)}</a>`,
    );
    return html`<p class="small">${t("past_offers")} ${links}</p>`;
  }

  private unitButton(inMoney: boolean) {
    const chosen = inMoney === this.inMoney;
    const choose = () => (this.inMoney = inMoney);
    return html`<button class=${chosen ? "tonal" : ""} aria-pressed=${chosen} @click=${choose}>
      ${inMoney ? t("in_money") : "kWh"}
    </button>`;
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
    const price = this.price([series]);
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
