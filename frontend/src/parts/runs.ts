import { mdiCloseCircleOutline } from "@mdi/js";
import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { cost } from "../costs";
import { element } from "../element";
import { programmeName, roughly } from "../home";
import { clock, day, duration, energy, t } from "../locale";
import { raise, rejectRun } from "../requests";
import { shared } from "../styles";
import type { Cost, Home, Programme, Run } from "../types";
import { icon } from "./bits";

/** A table of runs. */
@element("af-runs")
export class Runs extends LitElement {
  @property({ attribute: false }) home!: Home;
  @property({ attribute: false }) runs: Run[] = [];
  /** What each of them cost. It is empty without prices. */
  @property({ attribute: false }) costs: Cost[] = [];
  /** The starts of the runs that are estimates from the mains. */
  @property({ attribute: false }) estimated: number[] = [];
  @property({ attribute: false }) programmes: Programme[] = [];
  /** The appliance that a run can be taken away from. */
  @property() owner?: string;

  static override styles = [
    shared,
    css`
      table {
        width: 100%;
        border-collapse: collapse;
      }
      th {
        font-weight: 400;
        text-align: start;
        padding-bottom: 6px;
      }
      td {
        height: 36px;
        padding: 0;
        border-top: 1px solid var(--af-line);
      }
      .figure {
        padding-inline-start: 8px;
        text-align: end;
      }
      .when span {
        white-space: nowrap;
      }
      .action {
        width: 44px;
        text-align: end;
      }
      @media (max-width: 440px) {
        .cost {
          display: none;
        }
      }
    `,
  ];

  override render() {
    if (!this.runs.length) return html`<p class="muted">${t("no_runs")}</p>`;
    return html`<table>
      <tr class="small">
        <th>${t("started")}</th>
        <th class="figure">${t("duration")}</th>
        <th class="figure">${t("energy")}</th>
        ${this.costs.length ? html`<th class="figure cost">${t("cost")}</th>` : ""}
      </tr>
      ${this.runs.map((run, index) => this.row(run, this.costs[index]))}
    </table>`;
  }

  private row(run: Run, amount?: Cost) {
    const { home, owner } = this;
    const programme = this.programmes.find((it) => it.id === run.programme);
    return html`<tr>
      <td class="when">
        <span>${day(run.start)}</span> <span class="muted">${clock(run.start)}</span>
        ${programme && html`<p class="small">${programmeName(programme)}</p>`}
      </td>
      <td class="figure">${duration(run.end - run.start)}</td>
      <td class="figure">${roughly(energy(run.energy_kwh), this.estimated.includes(run.start))}</td>
      ${this.costs.length ? html`<td class="figure cost">${cost(home, amount)}</td>` : ""}
      ${
        owner &&
        html`<td class="action">
          <button
            class="icon"
            title=${t("reject")}
            aria-label="${t("reject")}: ${day(run.start)} ${clock(run.start)}"
            @click=${raise(() => rejectRun(home, owner, run))}
          >
            ${icon(mdiCloseCircleOutline)}
          </button>
        </td>`
      }
    </tr>`;
  }
}
