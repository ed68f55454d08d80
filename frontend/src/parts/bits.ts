/** Pieces too small to be components. */
import { mdiMagnifyPlusOutline } from "@mdi/js";
import { html, svg, type TemplateResult } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import { counted, t } from "../locale";

export const icon = (path: string) =>
  html`<svg viewBox="0 0 24 24" aria-hidden="true">${svg`<path d=${path}></path>`}</svg>`;

export const avatar = (path: string, colour?: string) =>
  html`<span class="avatar" style=${styleMap({ "--colour": colour })}>${icon(path)}</span>`;

export const section = (title: string, content: unknown) =>
  html`<section class="stack tight">
    <h3>${title}</h3>
    ${content}
  </section>`;

export const card = (title: string, content: unknown) =>
  html`<section class="card">
    <h2>${title}</h2>
    ${content}
  </section>`;

/** A card that says one thing, and perhaps offers the next step. */
export const notice = (path: string, title: string, text: string, action?: TemplateResult) =>
  html`<section class="card">
    <div class="row wrap">
      <div class="row grow">
        ${avatar(path)}
        <div class="grow">
          <h2>${title}</h2>
          <p class="muted">${text}</p>
        </div>
      </div>
      ${action}
    </div>
  </section>`;

/** Says why suggestions' energy is not shown under their names yet. */
export const waitingSuggestions = (count: number) =>
  notice(
    mdiMagnifyPlusOutline,
    counted("waiting", count),
    t("waiting_text"),
    html`<a class="button primary" href="#suggestions">${t("review")}</a>`,
  );
