import { mdiGestureTapButton, mdiPowerPlugOutline } from "@mdi/js";
import { css, html } from "lit";
import { priceOf, yearlyCost } from "../costs";
import { element } from "../element";
import {
  applianceLink,
  colourOf,
  hasEstimates,
  nameOf,
  ranked,
  roughly,
  whereMeasured,
} from "../home";
import { kindIcon } from "../kinds";
import { energy, t } from "../locale";
import { avatar, notice } from "../parts/bits";
import "../parts/exchange";
import "../parts/facts";
import { shared } from "../styles";
import type { Appliance } from "../types";
import { INTEGRATION_PAGE, View } from "./view";

@element("af-appliances")
export class Appliances extends View {
  static override styles = [
    shared,
    css`
      ul.columns {
        grid-template-columns: repeat(auto-fill, minmax(min(100%, 332px), 1fr));
      }
      a.card {
        height: 100%;
        justify-content: space-between;
        color: inherit;
        text-decoration: none;
      }
      a.card:hover {
        border-color: var(--af-accent);
      }
    `,
  ];

  override render() {
    const { home, live } = this;
    const appliances = ranked(home);
    const review = html`<a class="button tonal" href="#suggestions">${t("review")}</a>`;
    return html`<div class="stack">
      ${
        appliances.length
          ? html`<ul class="columns">
              ${appliances.map((it) => this.tile(it))}
            </ul>`
          : notice(
              mdiPowerPlugOutline,
              t("no_appliances"),
              t(live ? "no_appliances_text" : "report_empty"),
              home.overview.suggestions.length ? review : undefined,
            )
      }
      ${
        live &&
        notice(
          mdiGestureTapButton,
          t("missing"),
          t(home.overview.has_mains ? "missing_mains_text" : "missing_plugs_text"),
          html`<a class="button tonal" href=${INTEGRATION_PAGE}>${t("open_integration")}</a>`,
        )
      }
      ${live && html`<af-exchange></af-exchange>`}
    </div>`;
  }

  private tile(it: Appliance) {
    const { home } = this;
    const kwh = it.daily_kwh;
    const yearly = yearlyCost(home, kwh * 365, priceOf(home, it.id));
    const estimated = hasEstimates(home, it);
    const facts = [
      { label: t("per_day"), value: roughly(energy(kwh), estimated) },
      { label: t("per_year"), value: roughly(yearly ?? energy(kwh * 365), estimated) },
    ];
    return html`<li>
      <a class="card" href=${applianceLink(it.id)}>
        <div class="row">
          ${avatar(kindIcon(it.kind), colourOf(home, it.id))}
          <div class="grow">
            <h2>${nameOf(home, it.id)}</h2>
            <p class="small">${whereMeasured(it)}</p>
          </div>
          ${this.live?.loads[it.id]?.running ? html`<span class="chip good">${t("running")}</span>` : ""}
        </div>
        <af-facts .facts=${facts}></af-facts>
      </a>
    </li>`;
  }
}
