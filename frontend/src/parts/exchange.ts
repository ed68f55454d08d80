import { mdiSwapVertical } from "@mdi/js";
import { html, LitElement } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../element";
import { exportAll, importAll } from "../exchange";
import { t } from "../locale";
import { raise } from "../requests";
import { shared } from "../styles";
import { notice } from "./bits";

/** Export and import, and what came of the last import. */
@element("af-exchange")
export class Exchange extends LitElement {
  @state() private outcome = "";

  static override styles = shared;

  override render() {
    const upload = raise(() => importAll((text) => (this.outcome = text)));
    return notice(
      mdiSwapVertical,
      t(this.outcome ? "import_done" : "exchange"),
      this.outcome || t("exchange_text"),
      html`<div class="row">
        <button class="tonal" @click=${raise(exportAll)}>${t("export")}</button>
        <button class="tonal" @click=${upload}>${t("import_ask")}</button>
      </div>`,
    );
  }
}
