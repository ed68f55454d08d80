import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { element } from "../element";
import { exactPower, t } from "../locale";
import { shared } from "../styles";
import type { Balance } from "../types";

const TERMS = ["grid", "solar", "battery"] as const;

/** The sum that gives the house's power, so that a person can see whether it is right. */
@element("af-balance")
export class BalancePart extends LitElement {
  @property({ attribute: false }) balance!: Balance;

  static override styles = [
    shared,
    css`
      dl div {
        display: flex;
        justify-content: space-between;
        gap: 12px;
        padding: 2px 0;
      }
      .house {
        margin-top: 4px;
        border-top: 1px solid var(--af-line);
        font-weight: 500;
      }
    `,
  ];

  override render() {
    const { balance } = this;
    const terms = TERMS.flatMap((term) => {
      const watts = balance[`${term}_w`];
      return watts === null ? [] : this.term(t(watts < 0 ? `${term}_out` : `${term}_in`), watts);
    });
    return html`<dl>${terms} ${this.term(t("house"), balance.house_w, "house")}</dl>`;
  }

  private term(label: string, watts: number | null, style = "muted") {
    return html`<div class=${style}>
      <dt>${label}</dt>
      <dd class="figure">${watts === null ? t("unavailable") : exactPower(watts)}</dd>
    </div>`;
  }
}
