import { mdiCheck } from "@mdi/js";
import { css, html, LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { element } from "../element";
import { clock, day, percent, setLocale, t } from "../locale";
import { icon } from "../parts/bits";
import { shared, tokens } from "../styles";
import { type Appliance, appliances, type CardHass } from "./appliances";
import { check, type Config, form } from "./config";

const TYPE = "appliance-finder-card";

/** The dashboard card: what is running, and what waits to be emptied. */
@element(TYPE)
export class Card extends LitElement {
  @property({ attribute: false }) hass?: CardHass;
  @state() private config: Config = {};
  private all: Appliance[] = [];
  private drawn = "";

  static override styles = [
    tokens,
    shared,
    css`
      ha-card {
        height: 100%;
        container-type: inline-size;
        padding: 6px 16px;
      }
      h2 {
        padding: 10px 0 4px;
      }
      .empty {
        padding: 10px 0;
      }
      li.row {
        flex-wrap: wrap;
        justify-content: end;
        gap: 8px;
      }
      button.about {
        flex: 1 1 190px;
        justify-content: start;
        gap: 12px;
        min-width: 0;
        padding: 0;
        border-radius: 8px;
        background: none;
        color: inherit;
        font-weight: inherit;
        text-align: start;
      }
      .grow > * {
        display: block;
      }
      .name {
        font-weight: 500;
      }
      .waiting {
        --colour: var(--af-good);
      }
      .idle,
      .unavailable {
        --colour: var(--af-muted);
      }
      @container (max-width: 220px) {
        .avatar,
        .figure,
        svg {
          display: none;
        }
      }
    `,
  ];

  static getConfigForm() {
    usePageLanguage();
    return form;
  }

  setConfig(config: Config) {
    if (!this.hass) usePageLanguage();
    check(config);
    this.config = config;
  }

  getCardSize() {
    return Math.max(this.shown().length, 1) + (this.config.title ? 1 : 0);
  }

  getGridOptions() {
    return { columns: 12, min_columns: 6 };
  }

  /** `hass` is set anew whenever anything in the home changes. */
  override shouldUpdate(changed: PropertyValues) {
    const { hass, drawn } = this;
    if (!hass) return false;
    this.all = appliances(hass, this.config.appliances ?? []);
    // What is said of a time depends on the clock too.
    this.drawn = JSON.stringify([this.all, hass.locale, Math.floor(Date.now() / 60_000)]);
    return changed.has("config") || this.drawn !== drawn;
  }

  override render() {
    const { locale, config } = this.hass!;
    setLocale({
      language: locale.language,
      timeZone: locale.time_zone === "server" ? config.time_zone : undefined,
      hour12: { "12": true, "24": false }[locale.time_format],
    });
    const shown = this.shown();
    return html`<ha-card>
      ${this.config.title ? html`<h2>${this.config.title}</h2>` : ""}
      ${shown.length ? "" : html`<p class="empty muted">${this.whyEmpty()}</p>`}
      <ul class="divided">
        ${repeat(
          shown,
          (it) => it.entityId,
          (it) => this.row(it),
        )}
      </ul>
    </ha-card>`;
  }

  private shown(): Appliance[] {
    const isBusy = (it: Appliance) => it.status === "running" || it.status === "waiting";
    return this.all.filter((it) => this.config.show_idle || isBusy(it));
  }

  private whyEmpty(): string {
    if (!this.all.length) return t("card_none");
    return t(this.all.some((it) => it.status === "idle") ? "card_quiet" : "card_unknown");
  }

  private row(it: Appliance) {
    const progress = it.status === "running" ? it.progress : undefined;
    return html`<li class="row ${it.status}">
      <button class="about" @click=${() => this.showMore(it)}>
        <span class="avatar"><ha-icon .icon=${it.icon ?? "mdi:power-plug"}></ha-icon></span>
        <span class="grow">
          <span class="name">${it.name}</span>
          ${notes(it).map((note) => html`<span class="small">${note}</span>`)}
        </span>
        ${progress === undefined ? "" : html`<span class="figure">${percent(progress)}</span>`}
      </button>
      ${progress === undefined ? "" : html`<progress value=${progress} aria-label=${it.name}></progress>`}
      ${
        it.status === "waiting" && it.buttonId
          ? html`<button
              class="tonal"
              aria-label="${t("card_emptied")}: ${it.name}"
              @click=${() => this.markEmptied(it)}
            >
              ${icon(mdiCheck)} ${t("card_emptied")}
            </button>`
          : ""
      }
    </li>`;
  }

  private showMore({ entityId }: Appliance) {
    const details = { detail: { entityId }, bubbles: true, composed: true };
    this.dispatchEvent(new CustomEvent("hass-more-info", details));
  }

  private markEmptied({ buttonId }: Appliance) {
    // Home Assistant shows the error itself.
    this.hass?.callService("button", "press", { entity_id: buttonId }).catch(() => undefined);
  }
}

function notes({ status, doing, finishesAt, waitingSince }: Appliance): string[] {
  if (status === "waiting") return [t("card_waiting"), t("card_since", when(waitingSince!))];
  if (status !== "running") return [t(status === "idle" ? "card_idle" : "unavailable")];
  const first = doing.join(" · ") || t("running");
  if (!finishesAt) return [first];
  const isDue = finishesAt <= Date.now() / 1000;
  return [first, isDue ? t("card_nearly") : t("card_finish", { time: clock(finishesAt) })];
}

const when = (time: number) => ({
  time: day(time) === day(Date.now() / 1000) ? clock(time) : `${day(time)}, ${clock(time)}`,
});

/** For what Home Assistant asks of the card before it has given it `hass`. */
const usePageLanguage = () => setLocale({ language: document.documentElement.lang });

const cards = ((window as { customCards?: { type: string }[] }).customCards ??= []);
const entry = {
  type: TYPE,
  name: "Appliance Finder",
  preview: true,
  get description() {
    usePageLanguage();
    return t("card_description");
  },
};
if (!cards.some((it) => it.type === TYPE)) cards.push(entry);
