import { css, html, LitElement } from "lit";
import "./app";
import { element } from "./element";
import { defaultName } from "./kinds";
import { setLocale, t } from "./locale";
import type { Home, Overview, Totals } from "./types";

interface Data {
  source: string;
  overview: Overview;
  totals: Totals;
  currency: string;
  month: Home["month"];
}

/** The app on a page of its own. finder_tools/report.py puts the data inside this element. */
@element("appliance-finder-report")
export class Report extends LitElement {
  static override styles = css`
    :host {
      display: block;
      font-family: Roboto, system-ui, sans-serif;
      color-scheme: light dark;
    }
    @media (prefers-color-scheme: dark) {
      :host {
        --primary-text-color: #e1e1e1;
        --secondary-text-color: #9b9b9b;
        --divider-color: #343434;
        --card-background-color: #1c1c1c;
        --primary-background-color: #111;
      }
    }
  `;

  override render() {
    const { source, overview, totals, currency, month }: Data = JSON.parse(this.textContent);
    setLocale({ language: navigator.language, timeZone: overview.time_zone });
    const home: Home = {
      overview,
      totals,
      month,
      names: names(overview),
      currency,
      ignored: {},
      areas: {},
      suggested_areas: {},
      devices: {},
      unlisted: null,
      pasts: [],
      meter_questions: {},
    };
    const note = t("report_note", { source, zone: overview.time_zone });
    return html`<af-app .home=${home} note=${note}></af-app>`;
  }
}

/** Names each appliance after its kind, with a number from the second on. */
function names({ appliances }: Overview): Record<string, string> {
  const plain = appliances.map((it) => defaultName(it.kind));
  return Object.fromEntries(
    appliances.map((it, index) => {
      const earlier = plain.slice(0, index).filter((name) => name === plain[index]).length;
      return [it.id, `${plain[index]}${earlier ? ` ${earlier + 1}` : ""}`];
    }),
  );
}
