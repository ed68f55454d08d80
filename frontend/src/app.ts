import { css, html, LitElement, nothing } from "lit";
import { property, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { element } from "./element";
import { language, t } from "./locale";
import "./parts/dialog";
import { readingHistory } from "./parts/progress";
import { add, type Request } from "./requests";
import { shared, tokens } from "./styles";
import type { Home, Live, Send } from "./types";
import "./views/appliance";
import "./views/appliances";
import "./views/learning";
import "./views/now";
import "./views/suggestions";
import "./views/timeline";

const TABS = ["now", "timeline", "suggestions", "appliances", "learning"] as const;
type Tab = (typeof TABS)[number];
// Home Assistant follows links itself, and then fires only the last of these.
const NAVIGATION = ["hashchange", "popstate", "location-changed"];
const TOAST_MS = 6000;

/** The header, the tabs and their pages. The address's fragment says which page is shown. */
@element("af-app")
export class App extends LitElement {
  @property({ attribute: false }) home?: Home;
  @property({ attribute: false }) live?: Live;
  /** Absent in a report. */
  @property({ attribute: false }) send?: Send;
  /** Said above the page. */
  @property() note = "";
  @state() private fragment = "";
  @state() private asking?: Request;
  @state() private toast = "";
  @query("main") private main!: HTMLElement;
  private toastTimer?: number;
  /** The commands that have not been answered yet. */
  private readonly sending = new Set<string>();

  static override styles = [
    tokens,
    shared,
    css`
      :host {
        min-height: 100vh;
        background: var(--af-page);
        color: var(--af-text);
        font-size: 14px;
        line-height: 1.45;
      }
      header {
        position: sticky;
        top: 0;
        z-index: 2;
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        column-gap: 32px;
        padding: var(--safe-area-inset-top, 0) 24px 0;
        background: var(--app-header-background-color, var(--af-card));
        color: var(--app-header-text-color, var(--af-text));
        border-bottom: 1px solid var(--af-line);
      }
      h1 {
        font-size: 20px;
        font-weight: 400;
        line-height: 55px;
      }
      nav {
        display: flex;
        overflow-x: auto;
      }
      nav a,
      nav a:hover {
        display: flex;
        align-items: center;
        justify-content: center;
        gap: 6px;
        height: 55px;
        padding: 2px 16px 0;
        border-bottom: 2px solid transparent;
        color: inherit;
        font-weight: 500;
        text-decoration: none;
        white-space: nowrap;
        opacity: 0.75;
        outline-offset: -4px;
      }
      nav a:hover,
      nav a[aria-current] {
        opacity: 1;
      }
      nav a[aria-current] {
        border-color: currentColor;
      }
      .count {
        min-width: 18px;
        padding: 0 5px;
        border-radius: 9px;
        background: var(--af-link);
        color: var(--af-card);
        font-size: 11px;
        line-height: 18px;
        text-align: center;
      }
      main,
      main:focus-visible {
        max-width: 1160px;
        margin: 0 auto;
        padding: 24px 24px 72px;
        outline: 0;
      }
      .toast p {
        position: fixed;
        z-index: 3;
        inset: auto 16px 24px;
        width: fit-content;
        margin: auto;
        padding: 14px 20px;
        border-radius: 8px;
        background: var(--af-text);
        color: var(--af-page);
      }
      @media (max-width: 720px) {
        header {
          padding-inline: 0;
        }
        header .row {
          padding-inline: 16px;
        }
        nav {
          width: 100%;
        }
        nav a,
        nav a:hover {
          flex: auto;
          height: 44px;
          padding-inline: 4px;
          font-size: 13px;
        }
        main,
        main:focus-visible {
          padding: 12px 8px 72px;
        }
      }
    `,
  ];

  private readonly navigated = () => {
    if (this.fragment === location.hash.slice(1)) return;
    this.fragment = location.hash.slice(1);
    this.asking = undefined;
    this.scrollIntoView();
  };

  override connectedCallback() {
    super.connectedCallback();
    for (const name of NAVIGATION) addEventListener(name, this.navigated);
    this.fragment = location.hash.slice(1);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    for (const name of NAVIGATION) removeEventListener(name, this.navigated);
    this.asking = undefined;
  }

  /** A notification links to a suggestion, to have it named. */
  override willUpdate() {
    const { home, fragment } = this;
    const linked = home?.overview.suggestions.find(
      (it) => fragment === `suggestions/${encodeURIComponent(it.id)}`,
    );
    if (!home || !linked) return;
    this.asking = add(home, linked);
    this.fragment = "suggestions";
    history.replaceState(history.state, "", "#suggestions");
  }

  override render() {
    const tabs = TABS.filter((tab) =>
      tab === "timeline"
        ? this.home?.overview.has_mains !== false
        : this.send || tab !== "suggestions",
    );
    const [name, id] = this.fragment.split("/");
    const current = tabs.find((tab) => tab === name) ?? "now";
    const progress = this.live?.progress ?? null;
    return html`<div lang=${language()}>
      <header>
        <div class="row">
          <slot name="menu"></slot>
          <h1>Appliance Finder</h1>
        </div>
        <nav>${tabs.map((tab) => this.tab(tab, tab === current))}</nav>
      </header>
      <main class="stack" tabindex="-1" @af-request=${this.request}>
        ${this.note && html`<p class="muted">${this.note}</p>`}
        ${progress === null ? "" : readingHistory(progress)}
        ${progress === null || current === "learning" ? this.page(current, id) : ""}
      </main>
      ${this.dialog()}
      <div class="toast" role="status">${this.toast && html`<p>${this.toast}</p>`}</div>
    </div>`;
  }

  private tab(tab: Tab, current: boolean) {
    const count = tab === "suggestions" && this.home?.overview.suggestions.length;
    return html`<a href="#${tab}" aria-current=${current ? "page" : nothing}>
      ${t(tab === "now" && !this.send ? "overview" : tab)}
      ${count ? html`<span class="count">${count}</span>` : ""}
    </a>`;
  }

  private page(tab: Tab, id?: string) {
    const { home, live } = this;
    if (!home) return "";
    const appliance = home.overview.appliances.find((it) => encodeURIComponent(it.id) === id);
    switch (tab) {
      case "now":
        return html`<af-now .home=${home} .live=${live} .send=${this.send}></af-now>`;
      case "timeline":
        return html`<af-timeline .home=${home} .send=${this.send}></af-timeline>`;
      case "suggestions":
        return html`<af-suggestions .home=${home} .live=${live}></af-suggestions>`;
      case "learning":
        return html`<af-learning .home=${home} .live=${live}></af-learning>`;
      case "appliances":
        return appliance
          ? html`<af-appliance
              .home=${home}
              .live=${live}
              .send=${this.send}
              .appliance=${appliance}
            ></af-appliance>`
          : html`<af-appliances .home=${home} .live=${live}></af-appliances>`;
    }
  }

  private dialog() {
    const request = this.asking;
    if (!request) return "";
    return keyed(
      request,
      html`<af-dialog
        .form=${request.form}
        .submit=${(values: Record<string, string>) => this.carryOut(request, values)}
        @closed=${() => (this.asking = undefined)}
      ></af-dialog>`,
    );
  }

  private async request({ detail: request }: CustomEvent<Request>) {
    const command = JSON.stringify(request.command);
    if (request.form) {
      this.asking = request;
    } else if (!this.sending.has(command)) {
      this.sending.add(command);
      if (request.doing) this.say(request.doing);
      await this.carryOut(request, {}).catch((error: Error) => this.say(error.message));
      this.sending.delete(command);
    }
  }

  private async carryOut(request: Request, values: Record<string, string>) {
    const reply = await this.send?.({ ...values, ...request.command });
    this.say(request.done({ ...values, ...reply }));
    // The button that was pressed may be about to go, which would drop the focus out of the panel.
    setTimeout(() => this.main.focus({ preventScroll: true }));
  }

  private say(text: string) {
    this.toast = text;
    clearTimeout(this.toastTimer);
    this.toastTimer = setTimeout(() => (this.toast = ""), TOAST_MS);
  }
}
