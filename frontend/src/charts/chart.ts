import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { css, html, LitElement, type PropertyValues } from "lit";
import { property, query, state } from "lit/decorators.js";
import { element } from "../element";

Chart.register(BarController, BarElement, LineController, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, Filler, Tooltip);

/** A canvas cannot use CSS variables, so it is given their values. */
export interface Theme {
  muted: string;
  line: string;
  accent: string;
}

export type Drawing = (theme: Theme) => ChartConfiguration<"bar"> | ChartConfiguration<"line">;

/** A chart that follows the theme. The arrow keys step through its values. */
@element("af-chart")
export class ChartElement extends LitElement {
  @property({ attribute: false }) drawing!: Drawing;
  @property() label = "";
  @state() private spoken = "";
  @query("canvas") private canvas!: HTMLCanvasElement;
  private chart?: Chart;
  private cursor = -1;
  private readonly redraw = () => this.draw();
  // Home Assistant applies a theme by setting variables on the root element.
  private readonly themes = new MutationObserver(this.redraw);
  private readonly darkness = matchMedia("(prefers-color-scheme: dark)");

  static override styles = css`
    :host {
      display: block;
      height: var(--height, 150px);
      min-width: 0;
    }
    div {
      position: relative;
      height: 100%;
    }
    canvas {
      position: absolute;
    }
    canvas:focus-visible {
      outline: 2px solid var(--af-link);
      outline-offset: 2px;
    }
    span {
      position: absolute;
      width: 1px;
      height: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }
  `;

  override connectedCallback() {
    super.connectedCallback();
    this.themes.observe(document.documentElement, { attributeFilter: ["style"] });
    this.darkness.addEventListener("change", this.redraw);
    if (this.hasUpdated) this.draw();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.themes.disconnect();
    this.darkness.removeEventListener("change", this.redraw);
    this.chart?.destroy();
    this.chart = undefined;
  }

  override render() {
    return html`<div>
      <canvas
        role="img"
        tabindex="0"
        aria-label=${this.label}
        @keydown=${this.step}
        @blur=${() => this.point(-1)}
      ></canvas>
      <span aria-live="polite">${this.spoken}</span>
    </div>`;
  }

  override updated(changed: PropertyValues) {
    if (changed.has("drawing") && this.isConnected) this.draw();
  }

  private draw() {
    const style = getComputedStyle(this);
    const read = (name: string) => style.getPropertyValue(`--af-${name}`).trim();
    const theme = { muted: read("muted"), line: read("line"), accent: read("accent") };
    Chart.defaults.font.family = style.fontFamily;
    Chart.defaults.color = theme.muted;
    const config = this.drawing(theme) as ChartConfiguration;
    config.options = {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      ...config.options,
    };
    this.chart?.destroy();
    this.chart = new Chart(this.canvas, config);
  }

  private step(event: KeyboardEvent) {
    const count = this.chart?.data.datasets[0]?.data.length;
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || !count) return;
    event.preventDefault();
    this.point(this.cursor < 0 ? (by > 0 ? 0 : count - 1) : (this.cursor + by + count) % count);
  }

  private point(index: number) {
    const tooltip = this.chart?.tooltip;
    if (!this.chart || !tooltip) return;
    this.cursor = index;
    const active = this.chart.data.datasets.map((_, datasetIndex) => ({ datasetIndex, index }));
    tooltip.setActiveElements(index < 0 ? [] : active, { x: 0, y: 0 });
    this.chart.update();
    const lines = () => [...tooltip.title, ...tooltip.body.flatMap((it) => it.lines)];
    this.spoken = index < 0 ? "" : lines().join(", ");
  }
}
