/** The card's settings, and the form in which Home Assistant edits them. */
import { t } from "../locale";
import { DOMAIN } from "./appliances";

export interface Config {
  title?: string;
  /** Device ids. */
  appliances?: string[];
  show_idle?: boolean;
}

/** Throws what the editor and the dashboard then show. */
export function check({ title, appliances, show_idle: showIdle }: Config): void {
  const isList = (it: unknown) => Array.isArray(it) && it.every((id) => typeof id === "string");
  if (typeof (title ?? "") === "object") throw new Error(t("card_bad_title"));
  if (!isList(appliances ?? [])) throw new Error(t("card_bad_appliances"));
  if (typeof (showIdle ?? false) !== "boolean") throw new Error(t("card_bad_show_idle"));
}

type Field = { name: keyof Config };

export const form = {
  schema: [
    { name: "title", selector: { text: {} } },
    {
      name: "appliances",
      selector: {
        device: { multiple: true, entity: { integration: DOMAIN, domain: "binary_sensor" } },
      },
    },
    { name: "show_idle", selector: { boolean: {} } },
  ],
  computeLabel: ({ name }: Field) => t(`card_${name}`),
  computeHelper: ({ name }: Field) => (name === "appliances" ? t("card_all") : undefined),
  assertConfig: check,
};
