/** What engine/views/timeline.py and selection.py send, and what the user can teach with it. */
import { nameOf } from "./home";
import { kindOptions } from "./kinds";
import { clock, day, t } from "./locale";
import type { Field, Request } from "./requests";
import type { Home, Watched } from "./types";

export const PLUGS = "plugs";

/** A start and an end. */
export type Span = [number, number];

export interface Timeline {
  start: number;
  step_s: number;
  total_w: (number | null)[];
  bands_w: Record<string, number[]>;
  first: number;
  last: number;
  settled: number;
  phases: string[];
}

export interface Pattern {
  power_w: number;
  duration_s: number;
  count: number;
  share: number;
  day_share: number;
  part_of_day: "night" | "morning" | "afternoon" | "evening" | null;
  example: Span;
}

export interface Lessons {
  /** For each appliance that can be marked. */
  marks: Record<string, Span[]>;
  patterns: Pattern[];
}

export interface Selection {
  start: number;
  end: number;
  energy_kwh: number;
  peak_w: number;
  appliances: string[];
}

export const when = ([start, end]: Span): string =>
  `${day(start)}, ${clock(start)} – ${day(end) === day(start) ? "" : `${day(end)}, `}${clock(end)}`;

/** Returns a part of a report's month, in at most about so many points. */
export function cut(month: Timeline, [start, end]: Span, points: number): Timeline {
  const index = (time: number) => Math.max(Math.floor((time - month.start) / month.step_s), 0);
  const [first, last] = [index(start), Math.min(index(end) + 1, month.total_w.length)];
  const size = Math.max(Math.ceil((last - first) / points), 1);
  const means = (watts: (number | null)[]) =>
    Array.from({ length: Math.ceil((last - first) / size) }, (_, at) => {
      const from = first + at * size;
      const seen = watts
        .slice(from, from + size)
        .filter((_, i) => month.total_w[from + i] !== null);
      return seen.length ? seen.reduce((a: number, b) => a + (b ?? 0), 0) / seen.length : null;
    });
  const bands = Object.entries(month.bands_w).map(([id, it]) => [id, means(it).map((w) => w ?? 0)]);
  return {
    ...month,
    start: month.start + first * month.step_s,
    step_s: size * month.step_s,
    total_w: means(month.total_w),
    bands_w: Object.fromEntries(bands),
    phases: [],
  };
}

const naming = (likeliest: string[]): Field[] => [
  { name: "kind", label: t("kind"), options: kindOptions(likeliest), choose: !likeliest.length },
  { name: "name", label: t("name"), hint: t("name_hint") },
];

/** `marked` is told which appliance got the mark. */
export const markNew = ([start, end]: Span, marked: (id: string) => void): Request => ({
  command: { type: "mark_new", start, end },
  form: { title: t("mark_new"), text: when([start, end]), fields: naming([]), submit: t("add") },
  done: ({ id = "", name = "" }) => (marked(id), t("marked", { name })),
});

export const mark = (id: string, [start, end]: Span): Request => ({
  command: { type: "mark", appliance: id, start, end },
  doing: t("redrawing"),
  done: ({ name = "" }) => t("marked", { name }),
});

export const markExisting = (
  home: Home,
  ids: string[],
  { start, end, appliances }: Selection,
  marked: (id: string) => void,
): Request => ({
  command: { type: "mark", start, end },
  form: {
    title: t("mark_existing"),
    text: when([start, end]),
    fields: [
      {
        name: "appliance",
        label: t("appliance"),
        value: appliances[0],
        options: ids.map((id) => [id, nameOf(home, id)]),
        choose: !appliances.length,
      },
    ],
    submit: t("save"),
  },
  done: ({ id = "", name = "" }) => (marked(id), t("marked", { name })),
});

export const unmark = (id: string, [start]: Span): Request => ({
  command: { type: "unmark", appliance: id, time: start },
  doing: t("redrawing"),
  done: () => t("unmarked"),
});

export const confirm = (watched: Watched, text: string, likeliest: string[]): Request => ({
  command: { type: "confirm", suggestion: watched.id },
  form: { title: t("add_title"), text, fields: naming(likeliest), submit: t("add") },
  done: ({ name = "" }) => t("added", { name }),
});

export const sayHas = (kind: string, answer: "yes" | "no" | "unsure"): Request => ({
  command: { type: "has", kind, answer },
  done: () => t("has_done"),
});

export const awaitStart = (id: string, wanted: boolean): Request => ({
  command: { type: "await", suggestion: id, wanted },
  done: () => t(wanted ? "await_done" : "await_undone"),
});
