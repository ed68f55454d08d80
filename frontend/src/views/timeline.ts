import {
  mdiChevronLeft,
  mdiChevronRight,
  mdiMagnifyMinusOutline,
  mdiMagnifyPlusOutline,
} from "@mdi/js";
import { css, html, type PropertyValues } from "lit";
import { query, state } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import "../charts/timeline";
import type { Band } from "../charts/timeline";
import { element } from "../element";
import { ALWAYS_ON_COLOUR, colourOf, nameOf, ranked } from "../home";
import { duration, energy, power, t } from "../locale";
import { icon, waitingSuggestions } from "../parts/bits";
import "../parts/lessons";
import { raise } from "../requests";
import { shared } from "../styles";
import {
  cut,
  type Lessons,
  markExisting,
  markNew,
  PLUGS,
  type Selection,
  type Span,
  type Timeline,
  when,
} from "../timeline";
import type { Command } from "../types";
import { View } from "./view";

const [HOUR_S, DAY_S] = [3600, 86400];
const LENGTHS_S = [31 * DAY_S, 7 * DAY_S, DAY_S, 3 * HOUR_S];
const SHORTEST_S = 600;
// In a wider view a run is too thin to point at, so selecting zooms in.
const MARKED_WITHIN_S = 1.5 * DAY_S;
// With more points than this to a pixel, the line would hide the bands.
const [POINTS_A_PIXEL, LEAST_POINTS] = [0.75, 200];

@element("af-timeline")
export class TimelineView extends View {
  /** Undefined follows the last day. */
  @state() private chosen?: Span;
  @state() private phase?: number;
  @state() private shown?: { timeline: Timeline; view: Span };
  @state() private lessons?: Lessons;
  @state() private selection?: Selection;
  @state() private note = "";
  /** The appliance that was marked last. */
  @state() private marked?: string;
  @query(".card") private card!: HTMLElement;
  private loading = false;
  private stale = false;

  static override styles = [
    shared,
    css`
      header {
        justify-content: space-between;
      }
      .card {
        scroll-margin-top: 110px;
      }
      .controls {
        flex-wrap: wrap;
        gap: 4px;
      }
      .controls button:not(.icon) {
        padding-inline: 12px;
      }
      [aria-pressed="false"] {
        color: var(--af-muted);
      }
      .legend {
        gap: 6px 20px;
      }
      .legend li {
        gap: 8px;
      }
      .swatch {
        flex: none;
        width: 14px;
        height: 14px;
        border-radius: 3px;
      }
      .plain {
        border: 1px solid var(--af-muted);
      }
      .selection {
        padding: 12px 16px;
        border-radius: var(--af-radius);
        background: var(--af-tint);
      }
    `,
  ];

  override willUpdate(changed: PropertyValues) {
    if (changed.has("home")) void this.loadLessons();
    if (["home", "chosen", "phase"].some((it) => changed.has(it))) void this.load();
  }

  override render() {
    if (!this.shown) return html`<p class="muted" role="status">${this.note || t("loading")}</p>`;
    const { timeline, view } = this.shown;
    const bands = this.bands(timeline);
    const { appliances, suggestions } = this.home.overview;
    return html`<div class="stack">
      ${suggestions.length && !appliances.length ? waitingSuggestions(suggestions.length) : ""}
      <section class="card">
        <header class="row wrap">
          <div>
            <h2>${t("timeline")}</h2>
            <p class="muted">${when(view)}</p>
          </div>
          ${this.controls()}
        </header>
        ${this.phases(timeline.phases)}
        <af-timeline-chart
          .timeline=${timeline}
          .bands=${bands}
          .view=${view}
          .selected=${this.selection && [this.selection.start, this.selection.end]}
          @select=${({ detail }: CustomEvent<Span>) => this.select(detail)}
          @zoom=${({ detail }: CustomEvent) => this.zoom(detail.by, detail.at)}
          @pan=${({ detail }: CustomEvent<number>) => this.pan(detail)}
        ></af-timeline-chart>
        <div role="status">${this.selected()}</div>
        <ul class="row wrap legend">
          ${bands.map(
            (it) =>
              html`<li class="row">
                <span class="swatch" style=${styleMap({ background: it.colour })}></span>${it.name}
              </li>`,
          )}
          <li class="row"><span class="swatch plain"></span>${t("timeline_rest")}</li>
        </ul>
        <p class="small">
          ${this.send && view[1] > timeline.settled ? t("timeline_late") : ""} ${t("timeline_keys")}
        </p>
      </section>
      ${
        this.lessons &&
        html`<af-lessons
          .home=${this.home}
          .lessons=${this.lessons}
          .marked=${this.marked}
          @show=${({ detail }: CustomEvent<Span>) => this.show(detail)}
        ></af-lessons>`
      }
    </div>`;
  }

  private get view(): Span {
    const { now } = this.home.overview;
    return this.chosen ?? this.within([now - DAY_S, now]);
  }

  private within([start, end]: Span): Span {
    const { now, began } = this.home.overview;
    const first = this.shown?.timeline.first ?? began ?? start;
    const last = Math.max(this.shown?.timeline.last ?? now, now);
    const lengthS = Math.max(Math.min(end - start, last - first), SHORTEST_S);
    const until = Math.min(Math.max(start, first) + lengthS, last);
    return [until - lengthS, until];
  }

  private bands({ bands_w: watts }: Timeline): Band[] {
    const { home } = this;
    return [
      ...ranked(home).map(({ id }) => ({ id, name: nameOf(home, id), colour: colourOf(home, id) })),
      { id: PLUGS, name: t("timeline_plugs"), colour: ALWAYS_ON_COLOUR },
    ].flatMap((it) => (watts[it.id]?.some(Boolean) ? [{ ...it, watts: watts[it.id] ?? [] }] : []));
  }

  private controls() {
    const [start, end] = this.view;
    const length = (lengthS: number) => {
      const chosen = Math.abs(end - start - lengthS) < 1;
      const choose = () => (this.chosen = this.within([end - lengthS, end]));
      return html`<button class=${chosen ? "tonal" : ""} aria-pressed=${chosen} @click=${choose}>
        ${duration(lengthS)}
      </button>`;
    };
    const button = (label: string, path: string, act: () => void) =>
      html`<button class="icon" aria-label=${label} @click=${act}>${icon(path)}</button>`;
    return html`<div class="row controls">
      <div>${LENGTHS_S.map(length)}</div>
      <div>
        ${button(t("zoom_out"), mdiMagnifyMinusOutline, () => this.zoom(3))}
        ${button(t("zoom_in"), mdiMagnifyPlusOutline, () => this.zoom(1 / 3))}
        ${button(t("earlier"), mdiChevronLeft, () => this.pan(-1))}
        ${button(t("later"), mdiChevronRight, () => this.pan(1))}
      </div>
    </div>`;
  }

  private phases(names: string[]) {
    if (!names.length) return "";
    const button = (name: string, phase?: number) => {
      const chosen = phase === this.phase;
      const choose = () => (this.phase = phase);
      return html`<button class=${chosen ? "tonal" : ""} aria-pressed=${chosen} @click=${choose}>
        ${name}
      </button>`;
    };
    return html`<div class="row controls">${button(t("whole_house"))} ${names.map(button)}</div>`;
  }

  private selected() {
    const { selection: it, home } = this;
    if (!it) {
      const [start, end] = this.view;
      const marks = this.send && end - start <= MARKED_WITHIN_S;
      return html`<p>${this.note || t(marks ? "timeline_mark" : "timeline_zoom")}</p>`;
    }
    const [span, ids]: [Span, string[]] = [
      [it.start, it.end],
      Object.keys(this.lessons?.marks ?? {}),
    ];
    const marked = (id: string) => {
      this.marked = id;
      this.selection = undefined;
    };
    const [counted] = it.appliances;
    return html`<div class="row wrap selection">
      <div class="grow">
        <p><strong>${t("what_was_it")}</strong> ${when(span)}</p>
        <p class="small">
          ${t("selection", { power: power(it.peak_w), energy: energy(it.energy_kwh) })}
          ${counted ? t("counted_as", { name: nameOf(home, counted) }) : ""}
        </p>
      </div>
      <button class="primary" @click=${raise(() => markNew(span, marked))}>${t("mark_new")}</button>
      ${
        ids.length
          ? html`<button class="tonal" @click=${raise(() => markExisting(home, ids, it, marked))}>
              ${t("mark_existing")}
            </button>`
          : ""
      }
      <button @click=${() => (this.selection = undefined)}>${t("cancel")}</button>
    </div>`;
  }

  private zoom(by: number, at = (this.view[0] + this.view[1]) / 2) {
    const [start, end] = this.view;
    const factor = Math.max(by, SHORTEST_S / (end - start));
    this.chosen = this.within([at - (at - start) * factor, at + (end - at) * factor]);
  }

  private pan(by: number) {
    const [start, end] = this.view;
    this.chosen = this.within([start + (by * (end - start)) / 2, end + (by * (end - start)) / 2]);
  }

  private select(span: Span) {
    if (this.send && this.view[1] - this.view[0] <= MARKED_WITHIN_S) void this.snap(span);
    else this.chosen = this.within(span);
  }

  /** Brings a run into view, and selects it. */
  private show([start, end]: Span) {
    const marginS = Math.max(end - start, SHORTEST_S * 1.5);
    this.chosen = this.within([start - marginS, end + marginS]);
    this.card.scrollIntoView({ behavior: "smooth" });
    if (this.send) void this.snap([start, end]);
  }

  private async snap([start, end]: Span) {
    this.selection = undefined;
    this.selection = await this.ask<Selection>({ type: "selection", start, end });
  }

  private async loadLessons() {
    this.lessons = this.home.month?.lessons ?? (await this.ask<Lessons>({ type: "lessons" }, true));
  }

  /** One request at a time, and then one more for whatever changed meanwhile. */
  private async load() {
    this.stale = this.loading;
    if (this.loading) return;
    this.loading = true;
    const { view, phase } = this;
    const [start, end] = view;
    const points = Math.max(Math.round(this.clientWidth * POINTS_A_PIXEL), LEAST_POINTS);
    const command = { type: "timeline", start, end, points };
    const timeline = this.home.month
      ? cut(this.home.month.timeline, view, points)
      : await this.ask<Timeline>(phase === undefined ? command : { ...command, phase }, true);
    if (timeline) this.shown = { timeline, view };
    this.loading = false;
    if (this.stale) void this.load();
  }

  private async ask<T>(command: Command, keepsNote = false): Promise<T | undefined> {
    if (!keepsNote) this.note = "";
    try {
      return (await this.send?.(command)) as T;
    } catch (error) {
      this.note = (error as Error).message;
      return undefined;
    }
  }
}
