import {
  mdiAlertOutline,
  mdiBatteryHigh,
  mdiCounter,
  mdiHelp,
  mdiHistory,
  mdiPowerPlugOutline,
  mdiSineWave,
  mdiSolarPower,
  mdiTransmissionTower,
  mdiTransmissionTowerImport,
} from "@mdi/js";
import { html } from "lit";
import { steadily } from "../charts/drawings";
import { element } from "../element";
import { kindName } from "../kinds";
import { counted, day, duration, list, power, t } from "../locale";
import "../parts/balance";
import { avatar, card, notice } from "../parts/bits";
import { hasCard } from "../parts/has";
import { likelihood, worthNaming } from "../parts/verdict";
import { raise } from "../requests";
import { shared } from "../styles";
import { confirm } from "../timeline";
import type { Sensor, Watched } from "../types";
import { INTEGRATION_PAGE, View } from "./view";

const ICONS: Record<Sensor["role"], string> = {
  plug: mdiPowerPlugOutline,
  mains: mdiTransmissionTower,
  export: mdiTransmissionTowerImport,
  solar: mdiSolarPower,
  battery: mdiBatteryHigh,
  reactive: mdiSineWave,
  apparent: mdiSineWave,
  power_factor: mdiSineWave,
  counter: mdiCounter,
};

// The engine's figure wanders a little from one reading to the next.
const rounded = (seconds: number) => (seconds < 7.5 ? seconds : Math.round(seconds / 10) * 10);

@element("af-learning")
export class Learning extends View {
  static override styles = shared;

  override render() {
    const { sensors, faults, watched, has } = this.home.overview.learning;
    const unsure = this.home.overview.suggestions.filter((it) => !it.verdict.sure).length;
    return html`<div class="stack">
      ${this.history()} ${faults.map((it) => notice(mdiAlertOutline, t("fault"), t(`fault_${it}`)))}
      <div class="columns" style="align-items: start">
        <div class="stack">
          ${this.balance()}
          ${card(
            t("sensors"),
            html`<ul class="divided">
              ${sensors.map((it) => this.sensor(it))}
            </ul>`,
          )}
        </div>
        ${card(
          t("unsure"),
          html`<p class="muted">
              ${t(watched.length || this.reading ? "unsure_text" : "nothing_unsure")}
            </p>
            ${
              watched.length
                ? html`<ul class="divided">
                    ${watched.map((it) => this.watched(it))}
                  </ul>`
                : ""
            }
            ${unsure ? html`<p><a href="#suggestions">${counted("need_you", unsure)}</a></p>` : ""}`,
        )}
      </div>
      ${this.canTeach && this.home.overview.has_mains ? hasCard(has) : ""}
    </div>`;
  }

  private get canTeach() {
    return Boolean(this.live) && !this.reading;
  }

  private get reading() {
    return typeof this.live?.progress === "number";
  }

  private balance() {
    const balance = this.live?.balance;
    if (!balance) return "";
    return card(
      t("balance"),
      html`<af-balance .balance=${balance}></af-balance>
        <p class="small">
          ${t("balance_text")} <a href=${INTEGRATION_PAGE}>${t("open_integration")}</a>
        </p>`,
    );
  }

  private history() {
    const { began, now } = this.home.overview;
    if (began === null || this.reading) return "";
    const days = Math.floor((now - began) / 86400);
    const title = days ? counted("learnt_days", days) : t("learnt_today");
    const text = t(this.live ? "learnt_text" : "learnt_report", { from: day(began), to: day(now) });
    return notice(mdiHistory, title, text);
  }

  private sensor(it: Sensor) {
    const lost = this.live && !it.available;
    const poor = lost || it.faults.length > 0 || it.allows === "mains_slow";
    const rate = it.interval_s && t("every", { interval: duration(rounded(it.interval_s)) });
    const chip = lost ? t("unavailable") : rate;
    const notes = it.faults.length
      ? it.faults.map((f) => t(`fault_${f}`))
      : [t(`allows_${it.allows}`)];
    return html`<li class="row">
      ${avatar(ICONS[it.role])}
      <div class="grow">
        <p>${it.name} <span class="small">· ${t(`role_${it.role}`)}</span></p>
        <p class="small">${notes.join(" ")}</p>
      </div>
      ${chip ? html`<span class="chip ${poor ? "warn" : ""}">${chip}</span>` : ""}
    </li>`;
  }

  private watched(watched: Watched) {
    const { plug, typical, steady, run_count: runs, candidates } = watched;
    const likeliest = worthNaming(candidates).map((it) => it.kind);
    const request = raise(() => confirm(watched, plug ?? load ?? "", likeliest));
    const guesses = worthNaming(candidates).map((it) => `${kindName(it.kind)} (${likelihood(it)})`);
    const load =
      typical &&
      t("load", { power: power(typical.switched_w), duration: duration(typical.duration_s) });
    return html`<li class="row">
      ${avatar(plug ? mdiPowerPlugOutline : mdiHelp, "var(--af-muted)")}
      <div class="grow">
        <p>${plug ?? load}</p>
        <p class="small">
          ${steady ? steadily(steady) : runs ? counted("seen_runs", runs) : t("not_used")}
          ${guesses.length ? t("so_far", { kinds: list(guesses) }) : ""}
        </p>
      </div>
      ${this.canTeach ? html`<button @click=${request}>${t("confirm")}</button>` : ""}
    </li>`;
  }
}
