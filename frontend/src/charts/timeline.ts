/** The mains over time, with a band for each appliance, and a stretch of it that can be selected. */
import { css, html, LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { element } from "../element";
import { clock, date, day, power, t } from "../locale";
import type { Span, Timeline } from "../timeline";
import "./chart";
import type { Drawing } from "./chart";

export interface Band {
  name: string;
  colour: string;
  watts: number[];
}

const TICK_STEPS_S = [60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 86400, 3 * 86400, 7 * 86400];
// An arrow key moves across this share of the view.
const KEY_SHARE = 1 / 80;
// A shorter drag is a tap.
const TAP_PX = 4;

/** A phase is negative while it exports. */
const signed = (watts: number) => `${watts < 0 ? "−" : ""}${power(Math.abs(watts))}`;

/** Returns round times, with a day's at its first hour in the home's zone. */
function ticks([start, end]: Span, most: number): [number[], (time: number) => string] {
  const stepS = TICK_STEPS_S.find((it) => (end - start) / it <= most) ?? 14 * 86400;
  const fineS = Math.min(stepS, 3600);
  const found: number[] = [];
  let sinceMidnightS = 0;
  for (let time = Math.ceil((start - 86400) / fineS) * fineS; time <= end; time += fineS) {
    if (stepS > 3600 && date(time) !== date(time - 3600)) sinceMidnightS = 0;
    const isRound = stepS <= 3600 || sinceMidnightS % Math.min(stepS, 86400) === 0;
    if (time >= start && isRound && time - (found.at(-1) ?? 0) >= stepS - 3600) found.push(time);
    sinceMidnightS += fineS;
  }
  return [found, stepS >= 86400 ? date : clock];
}

/** Fires "select" with a span, "zoom" with a factor and a time, and "pan" with a direction. */
@element("af-timeline-chart")
export class TimelineChart extends LitElement {
  @property({ attribute: false }) timeline!: Timeline;
  @property({ attribute: false }) bands!: Band[];
  @property({ attribute: false }) view!: Span;
  @property({ attribute: false }) selected?: Span;
  /** Where a drag or the keyboard began, and where it is now. */
  @state() private held?: Span;
  @state() private area = { left: 0, top: 0, width: 1, height: 0 };
  @state() private spoken = "";
  private drawing!: Drawing;
  private downAt?: number;

  static override styles = css`
    :host {
      display: block;
      --height: clamp(240px, 42vh, 380px);
    }
    .frame {
      position: relative;
      cursor: crosshair;
      touch-action: pan-y;
      user-select: none;
    }
    .span {
      position: absolute;
      box-sizing: border-box;
      min-width: 2px;
      border-inline: 1px solid var(--af-link);
      background: color-mix(in srgb, var(--af-accent) 20%, transparent);
      pointer-events: none;
    }
    [aria-live] {
      min-height: 1.45em;
      margin: 4px 0 0;
      font-size: 13px;
      color: var(--af-muted);
    }
  `;

  override willUpdate(changed: PropertyValues) {
    if (changed.has("timeline") || changed.has("view")) this.drawing = this.draw();
  }

  override render() {
    const keys = { handleEvent: (event: KeyboardEvent) => this.key(event), capture: true };
    const wheel = { handleEvent: (event: WheelEvent) => this.wheel(event), passive: false };
    return html`<div
        class="frame"
        @keydown=${keys}
        @wheel=${wheel}
        @pointerdown=${this.down}
        @pointermove=${this.move}
        @pointerup=${this.up}
        @pointercancel=${this.letGo}
        @focusout=${() => this.downAt === undefined && this.letGo()}
      >
        <af-chart .drawing=${this.drawing} label=${t("timeline_label")}></af-chart>
        ${this.shade(this.selected)} ${this.shade(this.held)}
      </div>
      <p aria-live="polite">${this.spoken}</p>`;
  }

  private shade(span?: Span) {
    const [start, end] = this.view;
    if (!span || Math.max(...span) < start || Math.min(...span) > end) return "";
    const { left, top, width, height } = this.area;
    const x = (time: number) => Math.min(Math.max((time - start) / (end - start), 0), 1) * width;
    const [from, until] = [x(Math.min(...span)), x(Math.max(...span))];
    const place = { left: left + from, top, width: until - from, height };
    const style = Object.fromEntries(Object.entries(place).map(([key, px]) => [key, `${px}px`]));
    return html`<div class="span" style=${styleMap(style)}></div>`;
  }

  private draw(): Drawing {
    const { timeline, bands, view } = this;
    const { start, step_s: stepS, total_w: totalW } = timeline;
    const points = (watts: (number | null)[]) =>
      [...watts, watts.at(-1) ?? null].map((y, index) => ({ x: start + index * stepS, y: y! }));
    const plain = { stepped: true, pointRadius: 0, pointHoverRadius: 0 } as const;
    const [times, label] = ticks(view, Math.max(this.clientWidth / 90, 4));
    return (theme) => ({
      type: "line",
      data: {
        datasets: [
          {
            ...plain,
            label: t("total"),
            data: points(totalW),
            stack: "total",
            borderWidth: 1,
            borderColor: theme.muted,
            backgroundColor: theme.muted,
          },
          ...bands.map((it, index) => ({
            ...plain,
            label: it.name,
            data: points(it.watts),
            stack: "bands",
            fill: index ? "-1" : "origin",
            borderWidth: 0,
            backgroundColor: it.colour,
          })),
        ],
      },
      plugins: [
        {
          id: "area",
          afterLayout: ({ chartArea: { left, top, width, height } }) =>
            queueMicrotask(() => (this.area = { left, top, width, height })),
        },
      ],
      options: {
        scales: {
          x: {
            type: "linear",
            min: view[0],
            max: view[1],
            grid: { display: false },
            border: { color: theme.line },
            afterBuildTicks: (axis) => (axis.ticks = times.map((value) => ({ value }))),
            ticks: { maxRotation: 0, callback: (it) => label(+it) },
          },
          y: {
            stacked: true,
            beginAtZero: true,
            grid: { color: theme.line, drawTicks: false },
            border: { display: false },
            ticks: { maxTicksLimit: 6, padding: 8, callback: (it) => signed(+it) },
          },
        },
        plugins: {
          tooltip: {
            filter: (it) => it.datasetIndex === 0 || Boolean(it.parsed.y),
            callbacks: {
              title: ([it]) => (it ? `${day(it.parsed.x!)}, ${clock(it.parsed.x!)}` : ""),
              label: (it) => `${it.dataset.label}: ${signed(it.parsed.y ?? 0)}`,
            },
          },
        },
      },
    });
  }

  private timeAt(event: MouseEvent): number {
    const [start, end] = this.view;
    const px = event.clientX - this.getBoundingClientRect().left - this.area.left;
    return start + Math.min(Math.max(px / this.area.width, 0), 1) * (end - start);
  }

  private down(event: PointerEvent) {
    if (event.button) return;
    this.downAt = event.clientX;
    this.held = [this.timeAt(event), this.timeAt(event)];
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  }

  private move(event: PointerEvent) {
    if (this.held && this.downAt !== undefined) this.held = [this.held[0], this.timeAt(event)];
  }

  private up(event: PointerEvent) {
    if (!this.held || this.downAt === undefined) return;
    if (Math.abs(event.clientX - this.downAt) > TAP_PX) this.choose(this.held);
    this.letGo();
  }

  private letGo() {
    this.held = this.downAt = undefined;
    this.spoken = "";
  }

  private wheel(event: WheelEvent) {
    // A plain wheel scrolls the page. A pinch on a touchpad comes with Ctrl.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.fire("zoom", { by: event.deltaY > 0 ? 1.25 : 0.8, at: this.timeAt(event) });
  }

  private key(event: KeyboardEvent) {
    const [start, end] = this.view;
    const at = Math.min(Math.max(this.held?.[1] ?? (start + end) / 2, start), end);
    const step = (by: number) => {
      const to = at + by * KEY_SHARE * (end - start);
      if (to < start || to > end) this.fire("pan", by);
      this.held = [event.shiftKey ? (this.held?.[0] ?? at) : to, to];
      this.spoken = this.describe(this.held);
    };
    const actions: Record<string, () => void> = {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      PageUp: () => this.fire("pan", -1),
      PageDown: () => this.fire("pan", 1),
      "+": () => this.fire("zoom", { by: 1 / 3, at }),
      "-": () => this.fire("zoom", { by: 3, at }),
      Enter: () => this.held && this.held[0] !== this.held[1] && this.choose(this.held),
      Escape: () => this.letGo(),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  private describe([from, to]: Span): string {
    const index = Math.floor((to - this.timeline.start) / this.timeline.step_s);
    const totalW = this.timeline.total_w[index] ?? null;
    const parts = this.bands.filter((it) => it.watts[index]);
    return [
      `${day(to)}, ${from === to ? "" : `${clock(from)} – `}${clock(to)}`,
      `${t("total")}: ${totalW === null ? t("unavailable") : signed(totalW)}`,
      ...parts.map((it) => `${it.name}: ${power(it.watts[index] ?? 0)}`),
    ].join(" · ");
  }

  private choose(span: Span) {
    this.fire("select", [Math.min(...span), Math.max(...span)]);
    this.letGo();
  }

  private fire(name: string, detail: unknown) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
