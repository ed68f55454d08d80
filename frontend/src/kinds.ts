import { language, t } from "./locale";

/** build.mjs fills this in from the integration's table of kinds and its translations. */
declare const KIND_TABLE: Record<string, { icon: string; en: string; de: string }>;

export const UNKNOWN = "unknown";
// A kind less likely than this is not worth naming.
export const WORTH_NAMING = 0.05;

export const kindName = (kind: string): string => KIND_TABLE[kind]?.[language()] ?? kind;

export const kindIcon = (kind: string): string =>
  (KIND_TABLE[kind] ?? KIND_TABLE[UNKNOWN])?.icon ?? "";

/** Returns what to call an appliance that has only a kind. */
export const defaultName = (kind: string): string =>
  kind === UNKNOWN || kind === "other" ? t("appliance") : kindName(kind);

/** Returns every kind with its name: the likeliest first, then the rest by name. */
export function kindOptions(likeliest: string[]): [string, string][] {
  const rest = Object.keys(KIND_TABLE)
    .filter((kind) => !likeliest.includes(kind))
    .sort((a, b) => kindName(a).localeCompare(kindName(b), language()));
  return [...likeliest, ...rest].map((kind) => [kind, kindName(kind)]);
}
