/** Words, numbers and times, as the reader expects them. */
import { de } from "./strings/de";
import { en } from "./strings/en";

export interface Locale {
  language: string;
  /** Undefined leaves it to the browser. */
  timeZone?: string;
  /** Undefined leaves it to the language. */
  hour12?: boolean;
}

export type Phrase = keyof typeof en;

let locale: Locale = { language: "en", timeZone: "UTC" };

export function setLocale(next: Locale): void {
  try {
    new Intl.DateTimeFormat(next.language, { timeZone: next.timeZone });
    locale = next;
  } catch {
    // A browser can report a language, or lack a zone, that Intl then refuses.
    locale = { language: "en", timeZone: "UTC" };
  }
}

export const language = (): "en" | "de" => (/^(de|gsw)\b/.test(locale.language) ? "de" : "en");

export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  return { en, de }[language()][phrase].replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);
}

type Counted = { [P in Phrase]: P extends `${infer Stem}_one` ? Stem : never }[Phrase];

export const counted = (stem: Counted, count: number): string =>
  t(`${stem}_${count === 1 ? "one" : "many"}`, { count });

export const list = (items: string[]): string =>
  new Intl.ListFormat(locale.language.startsWith(language()) ? locale.language : language()).format(
    items,
  );

export const number = (value: number, places = 0, least = places): string =>
  value.toLocaleString(locale.language, {
    minimumFractionDigits: least,
    maximumFractionDigits: places,
  });

// A number must not be parted from its unit at the end of a line.
const measure = (value: string, unit: string) => `${value}\u00a0${unit}`;

export const percent = (share: number): string =>
  share.toLocaleString(locale.language, { style: "percent" });

export const power = (watts: number): string =>
  watts < 999.5
    ? measure(number(watts, watts < 10 ? 1 : 0, 0), "W")
    : measure(number(watts / 1000, 1, 0), "kW");

/** Whole watts with a true minus sign, for terms that must add up as they are shown. */
export const exactPower = (watts: number): string =>
  measure(number(Math.round(watts) || 0).replace("-", "−"), "W");

export const energy = (kwh: number): string =>
  kwh > 0 && kwh < 0.0995
    ? measure(number(kwh * 1000, kwh < 0.001 ? 1 : 0), "Wh")
    : measure(number(kwh, kwh < 10 ? 2 : kwh < 100 ? 1 : 0), "kWh");

export function money(amount: number, currency: string, whole = false): string {
  const places = whole ? { minimumFractionDigits: 0, maximumFractionDigits: 0 } : {};
  try {
    return amount.toLocaleString(locale.language, { style: "currency", currency, ...places });
  } catch {
    const digits = { minimumFractionDigits: 2, maximumFractionDigits: 2, ...places };
    return measure(amount.toLocaleString(locale.language, digits), currency).trim();
  }
}

/** `stepS` is the finest unit that is worth saying. */
export function duration(seconds: number, stepS: 1 | 60 = 1): string {
  if (seconds < 90 && stepS === 1) return measure(number(Math.max(seconds, 1)), "s");
  const minutes = Math.max(Math.round(seconds / 60), 1);
  if (minutes < 60) return measure(number(minutes), "min");
  if (minutes >= 48 * 60) return t("days", { count: Math.floor(minutes / (24 * 60)) });
  const hours = measure(number(Math.floor(minutes / 60)), "h");
  return minutes % 60 && minutes < 600 ? `${hours} ${measure(number(minutes % 60), "min")}` : hours;
}

function moment(time: number, options: Intl.DateTimeFormatOptions): string {
  const hourCycle = locale.hour12 === undefined ? undefined : locale.hour12 ? "h12" : "h23";
  const all = { timeZone: locale.timeZone, hourCycle, ...options } as const;
  return new Date(time * 1000).toLocaleString(locale.language, all);
}

const CLOCK = { hour: "numeric", minute: "2-digit" } as const;

export const clock = (time: number): string => moment(time, CLOCK);
export const date = (time: number): string => moment(time, { day: "numeric", month: "short" });
export const fullDate = (time: number): string => moment(time, { dateStyle: "medium" });
export const month = (time: number): string => moment(time, { month: "short" });
export const year = (time: number): string => moment(time, { year: "numeric" });
export const monthAndYear = (time: number): string =>
  moment(time, { month: "long", year: "numeric" });
export const shortMonthAndYear = (time: number): string =>
  moment(time, { month: "short", year: "numeric" });
/** As a date field wants it, which is how Swedes write a date. */
export const isoDate = (time: number): string =>
  new Date(time * 1000).toLocaleDateString("sv", { timeZone: locale.timeZone });
export const weekday = (time: number): string => moment(time, { weekday: "short" });
export const day = (time: number): string =>
  moment(time, { weekday: "short", day: "numeric", month: "short" });

/** Says an hour of the day, in no zone. */
export function hourOfDay(hour: number): string {
  const full = moment(hour * 3600, { ...CLOCK, timeZone: "UTC" });
  return full.replace(/:00(?=\s*[AP]M)/i, "").replace(/\s/g, "\u00a0");
}
