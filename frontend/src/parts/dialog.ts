import { css, html, LitElement, nothing } from "lit";
import { property, query, state } from "lit/decorators.js";
import { element } from "../element";
import { t } from "../locale";
import type { Field, Form } from "../requests";
import { shared } from "../styles";

/** Shows a form as soon as it is rendered, and fires "closed" when it is done with. */
@element("af-dialog")
export class Dialog extends LitElement {
  @property({ attribute: false }) form!: Form;
  /** Rejects with an Error whose message is for the user. */
  @property({ attribute: false }) submit!: (values: Record<string, string>) => Promise<void>;
  @state() private busy = false;
  @state() private error = "";
  @query("dialog") private dialog!: HTMLDialogElement;

  static override styles = [
    shared,
    css`
      dialog {
        width: 440px;
        max-width: calc(100vw - 32px);
        padding: 24px;
        border: 1px solid var(--af-line);
        border-radius: 24px;
        background: var(--card-background-color, var(--af-card));
        color: var(--af-text);
      }
      dialog::backdrop {
        background: rgb(0 0 0 / 45%);
      }
      h2 {
        font-size: 22px;
        font-weight: 400;
      }
      .field {
        display: grid;
        gap: 4px;
      }
      label {
        font-weight: 500;
      }
      input,
      select {
        width: 100%;
        height: 44px;
        padding: 0 12px;
        border: 1px solid color-mix(in srgb, var(--af-muted) 70%, transparent);
        border-radius: 8px;
        background: var(--card-background-color, var(--af-card));
        color: inherit;
        font: inherit;
        /* Phones zoom in on anything smaller. */
        font-size: 16px;
      }
      input[type="file"] {
        padding: 9px 12px;
      }
      input:focus-visible,
      select:focus-visible {
        outline-offset: -1px;
      }
      footer {
        justify-content: end;
      }
      [role="alert"] {
        color: var(--af-bad);
      }
    `,
  ];

  override firstUpdated() {
    this.dialog.showModal();
  }

  override render() {
    const { title, text, fields, submit, destructive } = this.form;
    return html`<dialog
      aria-labelledby="title"
      @close=${() => this.dispatchEvent(new Event("closed"))}
    >
      <form class="stack" @submit=${this.send}>
        <h2 id="title">${title}</h2>
        ${text && html`<p class="muted">${text}</p>`} ${fields?.map((it) => this.field(it))}
        ${this.error && html`<p role="alert">${this.error}</p>`}
        <footer class="row wrap">
          <button type="button" @click=${() => this.dialog.close()}>${t("cancel")}</button>
          <button class="primary ${destructive ? "destructive" : ""}" ?disabled=${this.busy}>
            ${submit}
          </button>
        </footer>
      </form>
    </dialog>`;
  }

  private field({ name, label, value, hint, options, choose, accept, dates }: Field) {
    const option = ([key, text]: [string, string]) =>
      html`<option value=${key} ?selected=${key === value}>${text}</option>`;
    return html`<div class="field">
      <label for=${name}>${label}</label>
      ${
        options
          ? html`<select
              id=${name}
              name=${name}
              aria-describedby="${name}-hint"
              ?required=${choose}
            >
              ${choose ? html`<option value="" selected disabled>${t("choose")}</option>` : ""}
              ${options.map(option)}
            </select>`
          : html`<input
              id=${name}
              name=${name}
              type=${accept ? "file" : dates ? "date" : "text"}
              accept=${accept ?? nothing}
              min=${dates?.[0] ?? nothing}
              max=${dates?.[1] ?? nothing}
              ?required=${Boolean(accept ?? dates)}
              value=${value ?? ""}
              aria-describedby="${name}-hint"
              autocomplete="off"
            />`
      }
      <span id="${name}-hint" class="small">${hint}</span>
    </div>`;
  }

  private async send(event: SubmitEvent) {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target as HTMLFormElement));
    this.busy = true;
    try {
      await this.submit(values as Record<string, string>);
      this.dialog.close();
    } catch (error) {
      this.error = (error as Error).message;
    } finally {
      this.busy = false;
    }
  }
}
