import { html } from "lit";
import { kindIcon, kindName } from "../kinds";
import { t } from "../locale";
import { raise } from "../requests";
import { sayHas } from "../timeline";
import { avatar, card } from "./bits";

/** The kinds that the mains is searched for, each with what the user has said of it. */
export function hasCard(has: Record<string, boolean | null>) {
  const row = ([kind, said]: [string, boolean | null]) => {
    const button = (answer: "yes" | "no") => {
      const chosen = said === (answer === "yes");
      return html`<button
        class=${chosen ? "primary" : ""}
        aria-pressed=${chosen}
        @click=${raise(() => sayHas(kind, chosen ? "unsure" : answer))}
      >
        ${t(answer)}
      </button>`;
    };
    return html`<li class="row">
      ${avatar(kindIcon(kind))} <span class="grow">${kindName(kind)}</span>
      <div role="group" aria-label=${kindName(kind)}>${button("yes")} ${button("no")}</div>
    </li>`;
  };
  return card(
    t("has"),
    html`<p class="muted">${t("has_text")}</p>
      <ul class="columns" style="--column: 280px; gap: 8px 40px">
        ${Object.entries(has).map(row)}
      </ul>`,
  );
}
