import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { element } from "../element";
import { duration, power, t } from "../locale";
import { shared } from "../styles";
import type { Steady } from "../types";

export interface Fact {
  label: string;
  /** A fact without a value is left out. */
  value: string | undefined;
  note?: string;
}

export const steadyFacts = (it: Steady): Fact[] => [
  { label: t("on_for"), value: duration(it.duration_s, 60) },
  { label: t("mean_power"), value: power(it.power_w) },
];

/** A row of headline figures. */
@element("af-facts")
export class Facts extends LitElement {
  @property({ attribute: false }) facts: Fact[] = [];

  static override styles = [
    shared,
    css`
      dl {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(136px, 1fr));
        gap: 12px 16px;
      }
      .value {
        font-size: 18px;
        font-variant-numeric: tabular-nums;
      }
    `,
  ];

  override render() {
    return html`<dl>
      ${this.facts
        .filter((it) => it.value)
        .map(
          (it) =>
            html`<div>
              <dt class="small">${it.label}</dt>
              <dd class="value">${it.value}</dd>
              ${it.note && html`<dd class="small">${it.note}</dd>`}
            </div>`,
        )}
    </dl>`;
  }
}
