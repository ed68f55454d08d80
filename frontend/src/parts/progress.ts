import { mdiHistory } from "@mdi/js";
import { html } from "lit";
import { percent, t } from "../locale";
import { notice } from "./bits";

export const readingHistory = (progress: number) =>
  notice(
    mdiHistory,
    t("reading", { share: percent(progress) }),
    t("reading_text"),
    html`<progress value=${progress} aria-label=${t("history")}></progress>`,
  );
