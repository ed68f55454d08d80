import { mdiPencilOutline } from "@mdi/js";
import { html } from "lit";
import { programmeName } from "../home";
import { counted, duration, energy, t } from "../locale";
import { nameProgramme, raise } from "../requests";
import type { Appliance, Programme } from "../types";
import { card, icon } from "./bits";

const figures = ({ run_count: count, duration_s: seconds, energy_kwh: kwh }: Programme) =>
  [counted("runs", count), seconds && duration(seconds, 60), kwh && energy(kwh)]
    .filter(Boolean)
    .join(" · ");

/** An appliance's programmes, the most used first. */
export function programmes(appliance: Appliance, canName: boolean) {
  const row = (it: Programme) =>
    html`<li class="row">
      <div class="grow">
        <p>${programmeName(it)}</p>
        <p class="small">${figures(it)}</p>
      </div>
      ${
        canName
          ? html`<button
              class="icon"
              title=${t("name_programme")}
              aria-label="${t("name_programme")}: ${programmeName(it)}"
              @click=${raise(() => nameProgramme(appliance.id, it))}
            >
              ${icon(mdiPencilOutline)}
            </button>`
          : ""
      }
    </li>`;
  const sorted = [...appliance.programmes].sort((a, b) => b.run_count - a.run_count);
  return card(
    t("programmes"),
    html`<ul class="divided">
      ${sorted.map(row)}
    </ul>`,
  );
}
