import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { element } from "../element";
import { shared } from "../styles";

export interface Fact {
  label: string;
  /** A fact without a value is left out. */
  value: string | undefined;
  note?: string;
}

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
