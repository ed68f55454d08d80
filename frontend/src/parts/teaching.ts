import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { element } from "../element";
import { exampleRuns } from "../exchange";
import { percent, t } from "../locale";
import { changeKind, forget, merge, raise } from "../requests";
import { shared } from "../styles";
import type { Appliance, Home } from "../types";
import { card } from "./bits";

// Energy F1 scores at which the mains follows an appliance well, and at least usefully.
const WELL = 0.8;
const ROUGHLY = 0.6;

/** Lending a plug, and the corrections. */
@element("af-teaching")
export class Teaching extends LitElement {
  @property({ attribute: false }) home!: Home;
  @property({ attribute: false }) appliance!: Appliance;

  static override styles = [
    shared,
    css`
      .stack {
        height: 100%;
      }
      .card:last-child {
        flex: 1;
      }
    `,
  ];

  override render() {
    const { home, appliance } = this;
    const { id, plug } = appliance;
    const device = home.devices[id];
    return html`<div class="stack">
      ${
        home.overview.has_mains
          ? card(t(plug ? "lend_free" : "lend"), html`<p>${this.lending()}</p>`)
          : ""
      }
      ${card(
        t("corrections"),
        html`<p class="muted">${t("corrections_text")}</p>
          <div class="row wrap">
            <button class="tonal" @click=${raise(() => changeKind(appliance))}>
              ${t("change_kind")}
            </button>
            ${
              home.overview.appliances.length > 1
                ? html`<button class="tonal" @click=${raise(() => merge(home, id))}>
                    ${t("merge_ask")}
                  </button>`
                : ""
            }
            <button class="tonal destructive" @click=${raise(() => forget(home, id))}>
              ${t("forget")}
            </button>
          </div>
          ${device && html`<p><a href="/config/devices/device/${device}">${t("open_device")}</a></p>`}`,
      )}
      ${card(
        t("examples"),
        html`<div class="row wrap">
          <p class="muted grow">${t("examples_hint")}</p>
          <button class="tonal" @click=${raise(() => exampleRuns(id))}>${t("download_ask")}</button>
        </div>`,
      )}
    </div>`;
  }

  private lending(): string {
    const { plug, had_plug, lent, follow_quality: quality } = this.appliance;
    if (!plug && !this.appliance.in_mains) return t("lend_unmeasured");
    if (!plug) return t(had_plug ? "lend_followed" : "lend_text");
    if (!lent) return t("lend_cannot");
    if (quality === null) return t("lend_early");
    const grade = quality >= WELL ? "well" : quality >= ROUGHLY ? "roughly" : "poorly";
    return t(`lend_${grade}`, { share: percent(quality) });
  }
}
