import { mdiMenu } from "@mdi/js";
import { css, html, LitElement } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import "./app";
import { element } from "./element";
import { follow, type Hass, send } from "./feed";
import { setLocale, t } from "./locale";
import { icon } from "./parts/bits";
import { shared } from "./styles";
import type { Command, FeedEvent, Home, Live } from "./types";

/** The app inside Home Assistant, which sets `hass` and `narrow`. */
@element("appliance-finder-panel")
export class Panel extends LitElement {
  @property({ attribute: false }) hass!: Hass;
  @property({ type: Boolean }) narrow = false;
  @state() private home?: Home;
  @state() private live?: Live;
  @state() private closed = false;
  private stop?: () => void;

  static override styles = [
    shared,
    css`
      button.icon {
        margin-inline-start: -8px;
        color: inherit;
      }
      svg {
        width: 24px;
        height: 24px;
      }
    `,
  ];

  override connectedCallback() {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.stop?.();
    this.stop = undefined;
  }

  override shouldUpdate() {
    return Boolean(this.hass) && this.isConnected;
  }

  override willUpdate() {
    this.stop ??= follow(this.hass.connection, (event) => this.hear(event));
  }

  override render() {
    const { language, time_format: format } = this.hass.locale;
    const locale = {
      language,
      // A change of locale rebuilds the page and drops the focus, so this is right from the start.
      timeZone: this.hass.config.time_zone,
      hour12: { "12": true, "24": false }[format],
    };
    setLocale(locale);
    const menu = html`<button slot="menu" class="icon" aria-label=${t("menu")} @click=${this.menu}>
      ${icon(mdiMenu)}
    </button>`;
    return keyed(
      JSON.stringify(locale),
      html`<af-app
        .home=${this.home}
        .live=${this.live}
        .send=${this.send}
        note=${this.closed ? t("not_running") : this.home ? "" : t("loading")}
      >
        ${this.narrow || this.hass.dockedSidebar === "always_hidden" ? menu : ""}
      </af-app>`,
    );
  }

  private readonly send = (command: Command) => send(this.hass, command, t("not_running"));

  private hear(event: FeedEvent) {
    this.closed = "closed" in event;
    if ("home" in event) this.home = event.home;
    else if ("live" in event) this.live = event.live;
    else this.home = this.live = undefined;
  }

  private menu() {
    this.dispatchEvent(new Event("hass-toggle-menu", { bubbles: true, composed: true }));
  }
}
