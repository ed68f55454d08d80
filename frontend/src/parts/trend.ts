import { css, html, LitElement, type PropertyValues } from "lit";
import { property } from "lit/decorators.js";
import { trendChart } from "../charts/drawings";
import { element } from "../element";
import { ALWAYS_ON_COLOUR } from "../home";
import { monthAndYear, power, t } from "../locale";
import { Answer, type Trend } from "../long-view";
import { shared } from "../styles";
import type { Home, Send } from "../types";
import { card } from "./bits";

/** The least that the home draws, month by month. It takes two months to make a trend. */
@element("af-trend")
export class TrendCard extends LitElement {
  @property({ attribute: false }) home!: Home;
  @property({ attribute: false }) send!: Send;
  private readonly trend = new Answer<Trend>(this);

  static override styles = [
    shared,
    css`
      :host {
        display: contents;
        --height: 190px;
      }
    `,
  ];

  override willUpdate(changed: PropertyValues) {
    if (changed.has("home")) void this.trend.ask(this.send, { type: "trend" });
  }

  override render() {
    const { starts = [], lowest_w: watts = [] } = this.trend.last?.value ?? {};
    if (starts.length < 2) return "";
    // The same month of the year before has the same weather.
    const said = [-1, starts.length > 12 ? -13 : 0].flatMap((at) => {
      const [start = 0, level] = [starts.at(at), watts.at(at)];
      return level ? t("trend_level", { power: power(level), month: monthAndYear(start) }) : [];
    });
    return card(
      t("trend"),
      html`<p class="muted">${said.join(" · ")}</p>
        ${trendChart(t("trend"), starts, watts, ALWAYS_ON_COLOUR)}
        <p class="small">${t("trend_note")}</p>`,
    );
  }
}
