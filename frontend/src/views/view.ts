import { LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { Home, Live, Send } from "../types";

export const INTEGRATION_PAGE = "/config/integrations/integration/appliance_finder";

/** One of the app's pages. */
export class View extends LitElement {
  @property({ attribute: false }) home!: Home;
  /** Absent in a report, which is read-only. */
  @property({ attribute: false }) live?: Live;
  @property({ attribute: false }) send?: Send;
}
