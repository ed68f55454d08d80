import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { element } from "../element";
import { kindName, UNKNOWN, WORTH_NAMING } from "../kinds";
import { percent, t } from "../locale";
import { shared } from "../styles";
import type { Candidate, Reason, Verdict } from "../types";
import { section } from "./bits";

export const worthNaming = (candidates: Candidate[]): Candidate[] =>
  candidates.filter((it) => it.probability >= WORTH_NAMING && it.kind !== UNKNOWN);

// Nothing that is inferred is certain.
export const likelihood = (it: Candidate): string => percent(Math.min(it.probability, 0.99));

/** The likeliest kinds, and why. */
@element("af-verdict")
export class VerdictPart extends LitElement {
  @property({ attribute: false }) verdict!: Verdict;
  @property({ attribute: false }) reasons: Reason[] = [];

  static override styles = [
    shared,
    css`
      .kinds li {
        display: grid;
        grid-template-columns: minmax(0, 5fr) 4fr 44px;
        align-items: center;
        gap: 8px;
        min-height: 24px;
      }
      .track {
        height: 6px;
        border-radius: 3px;
        background: var(--af-tint);
      }
      .track div {
        height: 100%;
        border-radius: inherit;
        background: var(--af-accent);
      }
    `,
  ];

  override render() {
    const candidates = worthNaming(this.verdict.candidates);
    const kind = kindName(this.verdict.candidates[0]?.kind ?? UNKNOWN);
    const why = this.reasons.map((it) => t(`why_${it.why}`, { name: it.name, kind }));
    return html`<div class="stack">
      ${section(
        t("likeliest"),
        candidates.length
          ? html`<ul class="kinds">
              ${candidates.map((it) => this.candidate(it))}
            </ul>`
          : html`<p>${t("nameless")}</p>`,
      )}
      ${section(t("why"), html`<p>${why.join(" ")}</p>`)}
    </div>`;
  }

  private candidate(it: Candidate) {
    return html`<li>
      <span>${kindName(it.kind)}</span>
      <div class="track"><div style=${styleMap({ width: `${it.probability * 100}%` })}></div></div>
      <span class="figure muted">${likelihood(it)}</span>
    </li>`;
  }
}
