import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { cost, totalCost } from "../costs";
import { element } from "../element";
import { hasEstimates, nameOf, roughly } from "../home";
import { energy, fullDate, percent, t } from "../locale";
import { shared } from "../styles";
import { ALWAYS_ON, type Home, OTHER, type Totals } from "../types";
import { card } from "./bits";

/** The energy of a whole download, which may go back further than the charts. */
@element("af-totals")
export class TotalsPart extends LitElement {
  @property({ attribute: false }) home!: Home;
  @property({ attribute: false }) totals!: Totals;

  static override styles = [
    shared,
    css`
      .divided > li {
        padding: 6px 0;
      }
      .share {
        min-width: 44px;
      }
    `,
  ];

  override render() {
    const { home, totals } = this;
    const { appliances, has_mains: hasMains } = home.overview;
    const named = Object.entries(totals.appliances_kwh)
      .sort((a, b) => b[1] - a[1])
      .map(([id, kwh]) =>
        this.row(
          id,
          nameOf(home, id),
          kwh,
          appliances.some((it) => it.id === id && hasEstimates(home, it)),
        ),
      );
    const dates = `${fullDate(totals.start)} – ${fullDate(totals.end)}`;
    const price = cost(home, totalCost(Object.values(totals.costs)));
    return card(
      t("whole_file"),
      html`<p class="muted">
          ${[dates, energy(totals.total_kwh), price].filter(Boolean).join(" · ")}
        </p>
        <ul class="divided">
          ${named}
          ${hasMains ? this.row(ALWAYS_ON, t("always_on"), totals.always_on_kwh, true) : ""}
          ${this.row(OTHER, t("other"), totals.other_kwh, false)}
        </ul>`,
    );
  }

  private row(id: string, name: string, kwh: number, estimated: boolean) {
    const price = cost(this.home, this.totals.costs[id]);
    return html`<li class="row">
      <span class="grow">${name}</span>
      <span class="figure">${roughly(energy(kwh), estimated)}</span>
      <span class="figure muted share">${percent(kwh / (this.totals.total_kwh || 1))}</span>
      ${price && html`<span class="figure muted share">${price}</span>`}
    </li>`;
  }
}
