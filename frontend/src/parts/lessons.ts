import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { element } from "../element";
import { nameOf } from "../home";
import { duration, energy, percent, power, t } from "../locale";
import { raise, rejectRun } from "../requests";
import { shared } from "../styles";
import { type Lessons, mark, type Pattern, type Span, unmark, when } from "../timeline";
import type { Home } from "../types";
import { card } from "./bits";

// It happens "most evenings" if it does on this share of the days.
const MOST_DAYS = 0.5;

/** What is unexplained, what was marked, and what is like it. Fires "show" with a span. */
@element("af-lessons")
export class LessonsElement extends LitElement {
  @property({ attribute: false }) home!: Home;
  @property({ attribute: false }) lessons!: Lessons;
  /** The appliance whose other runs are asked about. */
  @property() marked?: string;

  static override styles = [
    shared,
    css`
      .columns {
        align-items: start;
      }
      .wrap {
        gap: 0 4px;
      }
      .wrap > .grow {
        flex-basis: 150px;
      }
    `,
  ];

  override render() {
    return html`<div class="columns">${this.similar()} ${this.patterns()} ${this.marks()}</div>`;
  }

  private patterns() {
    const { patterns } = this.lessons;
    const rows = patterns.map((it) =>
      this.row(
        t("pattern", { power: power(it.power_w), duration: duration(it.duration_s) }),
        t("pattern_text", { often: often(it), share: percent(Math.max(it.share, 0.01)) }),
        it.example,
      ),
    );
    return rows.length ? card(t("patterns"), list(rows)) : "";
  }

  private similar() {
    const { home, marked: id = "" } = this;
    const [appliance, marks] = [
      home.overview.appliances.find((it) => it.id === id),
      this.lessons.marks[id],
    ];
    if (!appliance || !marks) return "";
    const rows = appliance.usage.last_runs
      .filter((run) => !marks.some(([start, end]) => start < run.end && run.start < end))
      .map((run) => {
        const span: Span = [run.start, run.end];
        const answers = html`<button @click=${raise(() => mark(id, span))}>${t("yes")}</button>
          <button @click=${raise(() => rejectRun(home, id, run))}>${t("no")}</button>`;
        return this.row(when(span), energy(run.energy_kwh), span, answers);
      });
    const content = rows.length ? list(rows) : html`<p class="muted">${t("none_similar")}</p>`;
    return card(t("similar", { name: nameOf(home, id) }), content);
  }

  private marks() {
    const rows = Object.entries(this.lessons.marks)
      .flatMap(([id, spans]) => spans.map((span) => ({ id, span })))
      .sort((a, b) => b.span[0] - a.span[0])
      .map(({ id, span }) => {
        const undo = html`<button @click=${raise(() => unmark(id, span))}>${t("undo")}</button>`;
        return this.row(nameOf(this.home, id), when(span), span, this.home.month ? "" : undo);
      });
    return rows.length ? card(t("marks"), list(rows)) : "";
  }

  private row(title: string, text: string, span: Span, buttons: unknown = "") {
    const show = () => this.dispatchEvent(new CustomEvent("show", { detail: span }));
    return html`<li class="row wrap">
      <div class="grow">
        <p>${title}</p>
        <p class="small">${text}</p>
      </div>
      <div><button @click=${show}>${t("show")}</button>${buttons}</div>
    </li>`;
  }
}

const list = (rows: unknown[]) =>
  html`<ul class="divided">
    ${rows}
  </ul>`;

const often = (it: Pattern): string =>
  it.day_share > MOST_DAYS
    ? t(`most_${it.part_of_day ?? "day"}s`)
    : t("pattern_times", { count: it.count });
