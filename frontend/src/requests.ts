/** What the user can ask for. A view raises a request, and the app asks, sends and reports. */
import { nameOf } from "./home";
import { kindOptions } from "./kinds";
import { clock, day, t } from "./locale";
import type { Appliance, Command, Home, Programme, Run, Suggestion } from "./types";

export interface Field {
  name: string;
  label: string;
  value?: string;
  hint?: string;
  /** Values and their labels. Without them it is a text field. */
  options?: [string, string][];
  /** The types of file that it takes. The command gets the id of the upload. */
  accept?: string;
  /** No option is chosen for the user, because a wrong one would do harm. */
  choose?: boolean;
  /** Makes it a date, with the first and the last that are allowed. */
  dates?: [string, string];
}

export interface Form {
  title: string;
  text?: string;
  fields?: Field[];
  submit: string;
  destructive?: boolean;
}

export interface Request {
  /** The form's values are added to this. */
  command: Command;
  form?: Form;
  /** Is said while a slow command without a form is carried out. */
  doing?: string;
  /** Is given the form's values, and the reply's. */
  done: (values: Record<string, string>) => string;
}

/** Returns a click handler that raises a request. */
export const raise = (request: () => Request) => (event: Event) =>
  event.target?.dispatchEvent(
    new CustomEvent("af-request", { detail: request(), bubbles: true, composed: true }),
  );

const byLabel = (options: [string, string][]) => options.sort((a, b) => a[1].localeCompare(b[1]));

const others = (home: Home, id: string) =>
  byLabel(
    home.overview.appliances.filter((it) => it.id !== id).map((it) => [it.id, nameOf(home, it.id)]),
  );

const kindField = (likeliest: string[]): Field => ({
  name: "kind",
  label: t("kind"),
  hint: t("kind_hint"),
  options: kindOptions(likeliest),
});

export const add = (home: Home, suggestion: Suggestion): Request => ({
  command: { type: "add", suggestion: suggestion.id },
  form: {
    title: t("add_title"),
    text: home.names[suggestion.id],
    fields: [
      kindField(suggestion.verdict.candidates.map((it) => it.kind)),
      { name: "name", label: t("name"), hint: t("name_hint") },
      {
        name: "area",
        label: t("area"),
        value: home.suggested_areas[suggestion.id] ?? "",
        options: [["", t("no_area")], ...byLabel(Object.entries(home.areas))],
      },
    ],
    submit: t("add"),
  },
  done: ({ name = "" }) => t("added", { name }),
});

export const addSure = (): Request => ({
  command: { type: "add_sure" },
  done: () => t("added_sure"),
});

export const ignore = (id: string): Request => ({
  command: { type: "ignore", suggestion: id },
  done: () => t("ignored_done"),
});

export const bringBack = (id: string): Request => ({
  command: { type: "bring_back", suggestion: id },
  done: () => t("brought_back"),
});

export const keep = (home: Home, id: string, appliance: string): Request => ({
  command: { type: "keep", suggestion: id },
  done: () => t("kept", { name: nameOf(home, appliance) }),
});

export const moved = (home: Home, id: string, appliance: string): Request => ({
  command: { type: "merge", appliance, other: id },
  done: () => t("merged", { name: nameOf(home, appliance) }),
});

/** Makes a suggestion or an appliance part of an appliance that the user chooses. */
export const merge = (home: Home, id: string): Request => ({
  command: { type: "merge", other: id },
  form: {
    title: t("merge_title"),
    text: t("merge_text", { name: nameOf(home, id) }),
    fields: [
      { name: "appliance", label: t("merge_into"), options: others(home, id), choose: true },
    ],
    submit: t("merge"),
  },
  done: ({ appliance }) => t("merged", { name: nameOf(home, appliance ?? "") }),
});

export const changeKind = (appliance: Appliance): Request => ({
  command: { type: "change_kind", appliance: appliance.id },
  form: { title: t("change_kind"), fields: [kindField([appliance.kind])], submit: t("save") },
  done: () => t("kind_changed"),
});

export const nameProgramme = (id: string, programme: Programme): Request => ({
  command: { type: "name_programme", appliance: id, programme: programme.id },
  form: {
    title: t("name_programme"),
    text: t("programme", { number: programme.id }),
    fields: [
      { name: "name", label: t("name"), value: programme.name ?? "", hint: t("programme_hint") },
    ],
    submit: t("save"),
  },
  done: () => t("programme_named"),
});

export const rejectRun = (home: Home, id: string, run: Run): Request => ({
  command: { type: "reject_run", appliance: id, time: run.start },
  form: {
    title: t("reject_title", { name: nameOf(home, id) }),
    text: t("reject_text", { day: day(run.start), time: clock(run.start) }),
    submit: t("reject_submit"),
    destructive: true,
  },
  done: () => t("rejected"),
});

export const forget = (home: Home, id: string): Request => ({
  command: { type: "forget", appliance: id },
  form: {
    title: t("forget_title", { name: nameOf(home, id) }),
    text: t("forget_text"),
    submit: t("forget"),
    destructive: true,
  },
  done: () => t("forgotten", { name: nameOf(home, id) }),
});

export const addToDashboard = (): Request => ({
  command: { type: "add_to_energy_dashboard" },
  done: () => t("dashboard_done"),
});

export const setMeter = (home: Home, id: string): Request => ({
  command: { type: "set_meter", appliance: id },
  form: {
    title: t("meter_title", { name: nameOf(home, id) }),
    text: t("meter_text"),
    fields: [
      {
        name: "meter",
        label: t("meter"),
        hint: t("meter_hint"),
        options: [...Object.entries(home.meter_questions[id] ?? {}), ["none", t("no_meter")]],
        choose: true,
      },
    ],
    submit: t("save"),
  },
  done: () => t("meter_done", { name: nameOf(home, id) }),
});
