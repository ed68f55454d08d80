import { mdiHelp, mdiSwapHorizontal } from "@mdi/js";
import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { curveChart, hoursChart, steadily, usualHours } from "../charts/drawings";
import { priceOf, yearlyCost } from "../costs";
import { element } from "../element";
import { isQuestion, nameOf, roughly } from "../home";
import { kindIcon, UNKNOWN } from "../kinds";
import { duration, energy, power, t } from "../locale";
import { add, ignore, keep, merge, moved, raise } from "../requests";
import { shared } from "../styles";
import { awaitStart } from "../timeline";
import type { Home, Suggestion } from "../types";
import { avatar, section } from "./bits";
import { type Fact, steadyFacts } from "./facts";
import "./runs";
import "./verdict";

// Enough to jog a memory: "that was the morning we had guests".
const RUNS_SHOWN = 5;
// A load whose mean is under this share of what it switches is off for much of a run.
const IN_BURSTS = 0.8;

/** Whether only seeing it run can tell what it is. A name from the mains is always a guess. */
const isMystery = (it: Suggestion) => it.id.startsWith("mains:") || !(it.plug || it.verdict.sure);

/** One suggestion: the evidence, and the answers. */
@element("af-suggestion")
export class SuggestionCard extends LitElement {
  @property({ attribute: false }) home!: Home;
  @property({ attribute: false }) suggestion!: Suggestion;

  static override styles = [
    shared,
    css`
      .columns {
        --column: 270px;
        gap: 16px 32px;
      }
      summary {
        width: fit-content;
        color: var(--af-link);
        cursor: pointer;
      }
      af-runs {
        max-width: 560px;
        margin-top: 8px;
      }
      footer {
        padding-top: 16px;
        border-top: 1px solid var(--af-line);
      }
    `,
  ];

  override render() {
    const { home, suggestion } = this;
    const { verdict, usage, steady } = suggestion;
    const kind = kindIcon(verdict.candidates[0]?.kind ?? UNKNOWN);
    const picture = isQuestion(suggestion) ? mdiSwapHorizontal : verdict.sure ? kind : mdiHelp;
    return html`<article class="card" aria-labelledby="title">
      <header class="row">
        ${avatar(picture)}
        <h2 id="title" class="grow">${home.names[suggestion.id]}</h2>
        <span class="chip ${verdict.sure ? "good" : "warn"}">
          ${t(verdict.sure ? "sure" : "not_sure")}
        </span>
      </header>
      <af-facts .facts=${this.facts()}></af-facts>
      <div class="columns">
        ${steady ? section(t("hours_of_use"), html`<p>${steadily(steady)}</p>`) : this.charts()}
        <af-verdict .verdict=${verdict} .reasons=${suggestion.reasons}></af-verdict>
      </div>
      <details ?hidden=${!usage.run_count}>
        <summary>${t("last_runs")}</summary>
        <af-runs
          .home=${home}
          .runs=${usage.last_runs.slice(0, RUNS_SHOWN)}
          .costs=${home.overview.costs?.runs[this.suggestion.id] ?? []}
          .estimated=${usage.estimated_runs}
        ></af-runs>
      </details>
      <footer class="row wrap">${this.answers()}</footer>
    </article>`;
  }

  private charts() {
    const { usage } = this.suggestion;
    const usual = usualHours(usage);
    return [
      section(t("typical_run"), curveChart(usage)),
      section(t("hours_of_use"), [
        hoursChart(usage),
        usual && html`<p class="small">${t("usually", { hours: usual })}</p>`,
      ]),
    ];
  }

  private facts(): Fact[] {
    const { usage, steady, daily_kwh: kwh, plug } = this.suggestion;
    const mark = (text?: string) => text && roughly(text, !plug);
    const typical = usage.typical ?? undefined;
    const inBursts = !plug && typical && typical.power_w < IN_BURSTS * typical.switched_w;
    return [
      ...(steady ? steadyFacts(steady) : []),
      { label: t("runs_for"), value: typical && duration(typical.duration_s) },
      {
        label: t("switched"),
        value: mark(inBursts ? power(typical.switched_w) : undefined),
      },
      { label: t("mean_power"), value: mark(typical && power(typical.power_w)) },
      { label: t("per_day"), value: mark(energy(kwh)) },
      {
        label: t("per_year"),
        value: mark(yearlyCost(this.home, kwh * 365, priceOf(this.home, this.suggestion.id))),
      },
    ];
  }

  private awaitButton() {
    const { id } = this.suggestion;
    const awaited = this.home.overview.learning.awaited.includes(id);
    return html`<button
      class=${awaited ? "tonal" : ""}
      aria-pressed=${awaited}
      @click=${raise(() => awaitStart(id, !awaited))}
    >
      ${t("await")}
    </button>`;
  }

  private answers() {
    const { home, suggestion } = this;
    const { id, moved: arrived, replaces } = suggestion;
    return html`
      ${
        arrived &&
        html`<button class="primary" @click=${raise(() => moved(home, id, arrived))}>
          ${t("answer_moved", { name: nameOf(home, arrived) })}
        </button>`
      }
      <button class=${arrived ? "" : "primary"} @click=${raise(() => add(home, suggestion))}>
        ${t(isQuestion(suggestion) ? "answer_new" : "add_or_correct")}
      </button>
      ${
        replaces &&
        html`<button @click=${raise(() => keep(home, id, replaces))}>
          ${t("answer_same", { name: nameOf(home, replaces) })}
        </button>`
      }
      ${
        home.overview.appliances.length
          ? html`<button @click=${raise(() => merge(home, id))}>${t("merge_ask")}</button>`
          : ""
      }
      ${isMystery(suggestion) ? this.awaitButton() : ""}
      <button @click=${raise(() => ignore(id))}>${t("ignore")}</button>
    `;
  }
}
