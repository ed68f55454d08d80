import { mdiCheckAll, mdiTimerSand } from "@mdi/js";
import { html } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { element } from "../element";
import { isQuestion } from "../home";
import { counted, t } from "../locale";
import { card, icon, notice } from "../parts/bits";
import "../parts/suggestion";
import { addSure, bringBack, raise } from "../requests";
import { shared } from "../styles";
import { View } from "./view";

@element("af-suggestions")
export class Suggestions extends View {
  static override styles = shared;

  override render() {
    const { home } = this;
    const { suggestions } = home.overview;
    return html`<div class="stack">
      ${suggestions.length ? this.introduction() : this.empty()}
      ${repeat(
        suggestions,
        (it) => it.id,
        (it) => html`<af-suggestion .home=${home} .suggestion=${it}></af-suggestion>`,
      )}
      ${this.ignored()}
    </div>`;
  }

  private introduction() {
    const sure = this.home.overview.suggestions.filter((it) => it.verdict.sure && !isQuestion(it));
    return html`<div class="row wrap">
      <p class="grow muted">${t("suggestions_text")}</p>
      ${
        sure.length > 1
          ? html`<button class="tonal" @click=${raise(addSure)}>
              ${icon(mdiCheckAll)} ${t("add_sure", { count: sure.length })}
            </button>`
          : ""
      }
    </div>`;
  }

  private empty() {
    const link = html`<a class="button tonal" href="#learning">${t("see_learning")}</a>`;
    return notice(mdiTimerSand, t("no_suggestions"), t("next_text"), link);
  }

  private ignored() {
    const ignored = Object.entries(this.home.ignored);
    if (!ignored.length) return "";
    const row = ([id, title]: [string, string]) =>
      html`<li class="row">
        <span class="grow">${title}</span>
        <button aria-label="${t("bring_back")}: ${title}" @click=${raise(() => bringBack(id))}>
          ${t("bring_back")}
        </button>
      </li>`;
    return card(
      counted("ignored", ignored.length),
      html`<ul class="divided">
        ${ignored.map(row)}
      </ul>`,
    );
  }
}
