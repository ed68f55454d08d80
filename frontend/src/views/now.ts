import { mdiChartBar, mdiCounter, mdiLightningBolt, mdiTimerSand } from "@mdi/js";
import { css, html } from "lit";
import { element } from "../element";
import { nameOf } from "../home";
import { counted, t } from "../locale";
import { notice, waitingSuggestions } from "../parts/bits";
import "../parts/energy";
import { insights } from "../parts/insights";
import "../parts/running";
import "../parts/totals";
import "../parts/trend";
import { addToDashboard, raise, setMeter } from "../requests";
import { shared } from "../styles";
import "./appliances";
import { View } from "./view";

@element("af-now")
export class Now extends View {
  static override styles = [
    shared,
    css`
      .beside {
        display: flex;
        flex-wrap: wrap;
        gap: 16px;
      }
      af-running {
        flex: 1 1 300px;
      }
      .beside > :last-child {
        flex: 10 1 520px;
      }
    `,
  ];

  override render() {
    const { home, live } = this;
    return html`<div class="stack">
      ${this.nextStep()} ${insights(home)}
      ${home.totals && html`<af-totals .home=${home} .totals=${home.totals}></af-totals>`}
      <div class="beside">
        ${live && html`<af-running .home=${home} .live=${live}></af-running>`}
        ${
          Object.values(home.overview.hourly.kwh).some((kwh) => kwh.some(Boolean))
            ? html`<af-energy
                .home=${home}
                .send=${this.send}
                span=${live ? "day" : "week"}
              ></af-energy>`
            : notice(mdiChartBar, t("no_energy"), t("no_energy_text"))
        }
      </div>
      ${this.send && home.overview.has_mains && home.unlisted ? html`<af-trend .home=${home} .send=${this.send}></af-trend>` : ""}
      ${live ? [this.dashboard(), this.meterQuestions()] : this.appliances()}
    </div>`;
  }

  private appliances() {
    const { home } = this;
    return home.overview.appliances.length
      ? html`<af-appliances .home=${home}></af-appliances>`
      : "";
  }

  private nextStep() {
    const { suggestions, appliances } = this.home.overview;
    if (suggestions.length) return waitingSuggestions(suggestions.length);
    if (appliances.length) return "";
    const link = html`<a class="button tonal" href="#learning">${t("see_learning")}</a>`;
    return notice(mdiTimerSand, t("none_found"), t(this.live ? "next_text" : "report_empty"), link);
  }

  private meterQuestions() {
    const { home } = this;
    return Object.keys(home.meter_questions).map((id) =>
      notice(
        mdiCounter,
        t("meter_title", { name: nameOf(home, id) }),
        t("meter_text"),
        html`<button class="primary" @click=${raise(() => setMeter(home, id))}>
          ${t("answer")}
        </button>`,
      ),
    );
  }

  private dashboard() {
    const { unlisted, overview } = this.home;
    if (!unlisted || !overview.appliances.length) return "";
    return notice(
      mdiLightningBolt,
      t("dashboard"),
      unlisted.length ? counted("unlisted", unlisted.length) : t("all_listed"),
      unlisted.length
        ? html`<button class="primary" @click=${raise(addToDashboard)}>
            ${t("dashboard_add")}
          </button>`
        : html`<a class="button tonal" href="/energy">${t("dashboard_open")}</a>`,
    );
  }
}
