import { mdiHistory } from "@mdi/js";
import { html } from "lit";
import { nameOf } from "../home";
import { energy, fullDate, t } from "../locale";
import { givePast, takePastBack } from "../long-view";
import { raise } from "../requests";
import type { Home, Past } from "../types";
import { notice } from "./bits";

/** Offers an appliance its plug's earlier statistics, or says that it has them. */
export function pastNotice(home: Home, past: Past) {
  const { first, given, plug_name: plug } = past;
  const name = nameOf(home, past.appliance);
  const remove = html`<button class="tonal" @click=${raise(() => takePastBack(past))}>
    ${t("past_remove")}
  </button>`;
  if (past.is_copying) return notice(mdiHistory, t("past_copying"), t("past_copying_text"), remove);
  if (given) {
    const dates = { from: fullDate(given[0]), until: fullDate(given[1] - 1) };
    const text = t("past_given_text", { ...dates, energy: energy(past.kwh), plug });
    return notice(mdiHistory, t("past_given", { name }), text, remove);
  }
  if (first === null) return "";
  return notice(
    mdiHistory,
    t("past_offer", { name, plug }),
    t("past_offer_text", { date: fullDate(first) }),
    html`<button class="tonal" @click=${raise(() => givePast(home, past, first))}>
      ${t("past_add")}
    </button>`,
  );
}
