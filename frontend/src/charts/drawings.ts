/** The charts: a run's power, the hours of use, energy over time, and a trend. */
import { color } from "chart.js/helpers";
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { roughly, sum } from "../home";
import {
  clock,
  day,
  duration,
  energy,
  hourOfDay,
  list,
  money,
  monthAndYear,
  shortMonthAndYear,
  number,
  percent,
  power,
  t,
} from "../locale";
import type { Run, Steady, Usage } from "../types";
import "./chart";
import type { Drawing, Theme } from "./chart";

export interface Series {
  name: string;
  colour: string;
  kwh: number[];
  /** The part of each column that is an estimate from the mains. */
  estimatedKwh: number[];
}

export const isEstimated = (it: Series): boolean => it.estimatedKwh.some(Boolean);

export interface Columns {
  /** What the axis says under each column, and what its tooltip does. */
  ticks: string[];
  titles: string[];
  series: Series[];
  /** What each column cost, where that is known. */
  costs: (string | undefined)[];
  /** If given, the series hold money and not kWh. */
  currency?: string;
}

const TICK_STEPS_S = [10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200, 86400];

const across = (theme: Theme) => ({ grid: { display: false }, border: { color: theme.line } });

const up = (theme: Theme, label: (value: number) => string, maxTicksLimit: number) => ({
  beginAtZero: true,
  grid: { color: theme.line, drawTicks: false },
  border: { display: false },
  ticks: { maxTicksLimit, padding: 8, callback: (value: string | number) => label(Number(value)) },
});

/** Estimates are hatched, so that the mark does not depend on telling colours apart. */
function hatched(colour: string): CanvasPattern | string {
  const tile = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
  const pen = tile.getContext("2d");
  if (!pen) return colour;
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 8, 8);
  pen.strokeStyle = "rgb(255 255 255 / 45%)";
  pen.lineWidth = 1.5;
  pen.stroke(new Path2D("M-2 2l4-4M0 8l8-8M6 10l4-4"));
  return pen.createPattern(tile, "repeat") ?? colour;
}

function curve(run: Run, colour?: string): Drawing {
  const lengthS = run.end - run.start;
  const steps = run.curve_w.map((y, index) => ({ x: (index * lengthS) / run.curve_w.length, y }));
  // A little of the quiet on either side shows where it switches.
  const marginS = lengthS / 25;
  const points = [
    { x: -marginS, y: 0 },
    ...steps,
    { x: lengthS, y: 0 },
    { x: lengthS + marginS, y: 0 },
  ];
  const stepSize = TICK_STEPS_S.find((step) => lengthS / step <= 4);
  const since = (seconds: number) =>
    seconds >= 60 && seconds < 7200 && (stepSize ?? 0) < 3600
      ? `${number(seconds / 60, 1, 0)} min`
      : seconds > 0
        ? duration(seconds)
        : "0";
  return (theme) => ({
    type: "line",
    data: {
      datasets: [
        {
          data: points,
          stepped: true,
          fill: true,
          pointRadius: 0,
          borderWidth: 2,
          borderColor: colour ?? theme.accent,
          backgroundColor: color(colour ?? theme.accent)
            .alpha(0.18)
            .rgbString(),
        },
      ],
    },
    options: {
      scales: {
        x: {
          ...across(theme),
          type: "linear",
          min: -marginS,
          max: lengthS + marginS,
          ticks: { stepSize, includeBounds: false, maxRotation: 0, callback: (it) => since(+it) },
        },
        y: { ...up(theme, power, 4), grace: "5%" },
      },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: {
            title: ([item]) => since(item?.parsed.x ?? 0),
            label: (item) => power(item.parsed.y ?? 0),
          },
        },
      },
    },
  });
}

const hoursOfUse =
  (shares: number[], colour?: string): Drawing =>
  (theme) => ({
    type: "bar",
    data: {
      labels: shares.map((_, hour) => `${hourOfDay(hour)} – ${hourOfDay(hour + 1)}`),
      datasets: [{ data: shares, backgroundColor: colour ?? theme.accent, borderRadius: 2 }],
    },
    options: {
      datasets: { bar: { categoryPercentage: 0.9 } },
      scales: {
        x: {
          ...across(theme),
          ticks: {
            autoSkip: false,
            maxRotation: 0,
            callback: (_, hour) => (hour % 6 ? null : hourOfDay(hour)),
          },
        },
        y: { display: false },
      },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: { label: (item) => t("share_of_use", { share: percent(item.parsed.y ?? 0) }) },
        },
      },
    },
  });

/** A series is drawn as what was measured, with what was estimated on top. */
function partsOf(series: Series) {
  const { name, colour, estimatedKwh } = series;
  const measured = series.kwh.map((kwh, index) =>
    Math.max(kwh - (estimatedKwh[index] ?? 0), Math.min(kwh, 0)),
  );
  const parts = [
    { name, colour, kwh: measured, estimated: false },
    { name, colour, kwh: estimatedKwh, estimated: true },
  ].filter((it) => it.kwh.some((kwh) => Math.abs(kwh) > 1e-9));
  return parts.length ? parts : [{ name, colour, kwh: series.kwh, estimated: false }];
}

function stacked({ ticks, titles, series, costs, currency }: Columns): Drawing {
  const amount = currency === undefined ? energy : (it: number) => money(it, currency);
  const tick = (it: number) =>
    currency === undefined ? `${number(it, 3, 0)} kWh` : money(it, currency, Number.isInteger(it));
  const parts = series.flatMap(partsOf);
  return (theme) => ({
    type: "bar",
    data: {
      labels: ticks,
      datasets: parts.map((it) => ({
        data: it.kwh,
        backgroundColor: it.estimated ? hatched(it.colour) : it.colour,
        maxBarThickness: 56,
      })),
    },
    options: {
      datasets: { bar: { categoryPercentage: 0.9 } },
      scales: {
        x: { ...across(theme), stacked: true, ticks: { maxRotation: 0, autoSkipPadding: 16 } },
        y: { ...up(theme, tick, 6), stacked: true },
      },
      plugins: {
        tooltip: {
          boxPadding: 4,
          filter: (item) => parts.length === 1 || Boolean(item.parsed.y),
          itemSort: (a, b) => b.datasetIndex - a.datasetIndex,
          callbacks: {
            title: ([item]) => titles[item?.dataIndex ?? -1] ?? "",
            label: ({ datasetIndex, parsed }) => {
              const it = parts[datasetIndex];
              return `${it?.name}: ${roughly(amount(parsed.y ?? 0), it?.estimated ?? false)}`;
            },
            footer: (items) => {
              const kwh = sum(items.map((item) => item.parsed.y ?? 0));
              const total = items.length > 1 && `${t("total")}: ${amount(kwh)}`;
              return [total, costs[items[0]?.dataIndex ?? -1]].filter(Boolean).join(" · ");
            },
          },
        },
      },
    },
  });
}

const trend =
  (starts: number[], watts: (number | null)[], colour: string): Drawing =>
  (theme) => ({
    type: "line",
    data: {
      labels: starts.map(shortMonthAndYear),
      datasets: [
        {
          data: watts,
          fill: true,
          pointRadius: 2,
          borderWidth: 2,
          borderColor: colour,
          backgroundColor: color(colour).alpha(0.18).rgbString(),
        },
      ],
    },
    options: {
      scales: {
        x: { ...across(theme), ticks: { maxRotation: 0, autoSkipPadding: 24 } },
        y: up(theme, power, 5),
      },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: {
            title: ([item]) => monthAndYear(starts[item?.dataIndex ?? -1] ?? 0),
            label: (item) => power(item.parsed.y ?? 0),
          },
        },
      },
    },
  });

export function usualHours({ usual_hours: stretches }: Usage): string | undefined {
  if (stretches[0]?.[1] === 24) return t("all_day");
  const spans = stretches.map(
    ([from, until]) => `${hourOfDay(from)}\u2060–\u2060${hourOfDay(until)}`,
  );
  return spans.length ? list(spans) : undefined;
}

// Live power renders a view each second, which must not take the tooltip from under the pointer.
const chart = (label: string, drawing: Drawing, data: unknown) =>
  guard(
    [JSON.stringify(data)],
    () => html`<af-chart label=${label} .drawing=${drawing}></af-chart>`,
  );

/** Says how a plug that never switches off has been on. */
export const steadily = (it: Steady): string =>
  t("steady", { duration: duration(it.duration_s, 60), power: power(it.power_w) });

export function curveChart({ example: run }: Usage, colour?: string) {
  if (!run) return html`<p class="muted">${t("no_runs")}</p>`;
  const peak = power(Math.max(...run.curve_w));
  const label = t("curve_label", { duration: duration(run.end - run.start), peak });
  const caption = t("curve_caption", { day: day(run.start), time: clock(run.start), peak });
  return html`${chart(label, curve(run, colour), [run, colour])}
    <p class="small">${caption}</p>`;
}

export function hoursChart(usage: Usage, colour?: string) {
  if (!usage.run_count) return html`<p class="muted">${t("no_runs")}</p>`;
  const label = [t("hours_of_use"), usualHours(usage)].filter(Boolean).join(": ");
  return chart(label, hoursOfUse(usage.hours, colour), [usage.hours, colour]);
}

export const trendChart = (label: string, ...data: Parameters<typeof trend>) =>
  chart(label, trend(...data), data);

export const energyChart = (label: string, columns: Columns) =>
  chart(label, stacked(columns), columns);
