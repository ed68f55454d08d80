import { css } from "lit";

/** The app's colours, from Home Assistant's theme. The report defines the same variables. */
export const tokens = css`
  :host {
    --af-text: var(--primary-text-color, #212121);
    --af-muted: var(--secondary-text-color, #5e5e5e);
    --af-line: var(--divider-color, #e0e0e0);
    --af-card: var(--ha-card-background, var(--card-background-color, #fff));
    --af-page: var(--primary-background-color, #fafafa);
    --af-accent: var(--primary-color, #009ac7);
    /* Mixed towards the text's colour, so that small type is legible in either theme. */
    --af-link: color-mix(in srgb, var(--af-accent) 72%, var(--af-text));
    --af-good: color-mix(in srgb, var(--success-color, #43a047) 72%, var(--af-text));
    --af-warn: color-mix(in srgb, var(--warning-color, #ffa600) 60%, var(--af-text));
    --af-bad: color-mix(in srgb, var(--error-color, #db4437) 80%, var(--af-text));
    --af-tint: color-mix(in srgb, var(--af-accent) 12%, transparent);
    --af-radius: var(--ha-card-border-radius, 12px);
  }
`;

export const shared = css`
  :host {
    display: block;
    min-width: 0;
  }
  * {
    box-sizing: border-box;
  }
  h1,
  h2,
  h3,
  p,
  ul,
  dl,
  dd {
    margin: 0;
    padding: 0;
    overflow-wrap: anywhere;
  }
  ul {
    list-style: none;
  }
  h2 {
    font-size: 18px;
    font-weight: 500;
    line-height: 1.3;
  }
  h3 {
    font-size: 13px;
    font-weight: 500;
    color: var(--af-muted);
  }
  a {
    color: var(--af-link);
    text-decoration: none;
  }
  a:hover {
    text-decoration: underline;
  }
  :focus-visible {
    outline: 2px solid var(--af-link);
    outline-offset: 2px;
  }
  svg {
    flex: none;
    width: 20px;
    height: 20px;
    fill: currentColor;
  }
  .muted {
    color: var(--af-muted);
  }
  .small {
    font-size: 13px;
    color: var(--af-muted);
  }
  .figure {
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
    text-align: end;
  }
  .stack,
  .card {
    display: flex;
    flex-direction: column;
    gap: 16px;
    min-width: 0;
  }
  .stack.tight {
    gap: 8px;
  }
  .card {
    padding: 20px;
    background: var(--af-card);
    border: 1px solid var(--af-line);
    border-radius: var(--af-radius);
  }
  .row {
    display: flex;
    align-items: center;
    gap: 12px;
  }
  .wrap {
    flex-wrap: wrap;
    gap: 12px 8px;
  }
  .grow {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .wrap > .grow {
    flex-basis: 260px;
  }
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, var(--column, 340px)), 1fr));
    gap: 16px;
  }
  .divided > li + li {
    border-top: 1px solid var(--af-line);
  }
  .divided > li {
    padding: 10px 0;
  }
  .avatar {
    flex: none;
    display: grid;
    place-items: center;
    width: 40px;
    height: 40px;
    border-radius: 50%;
    color: color-mix(in srgb, var(--colour, var(--af-accent)) 75%, var(--af-text));
    background: color-mix(in srgb, var(--colour, var(--af-accent)) 18%, transparent);
  }
  .avatar svg {
    width: 24px;
    height: 24px;
  }
  .chip {
    flex: none;
    padding: 2px 10px;
    border-radius: 12px;
    font-size: 12px;
    font-weight: 500;
    white-space: nowrap;
    color: var(--colour, var(--af-muted));
    background: color-mix(in srgb, var(--colour, var(--af-muted)) 13%, transparent);
  }
  .good {
    --colour: var(--af-good);
  }
  .warn {
    --colour: var(--af-warn);
  }
  button,
  a.button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    min-height: 40px;
    padding: 0 16px;
    border: 0;
    border-radius: 20px;
    background: none;
    color: var(--af-link);
    font: inherit;
    font-weight: 500;
    text-decoration: none;
    cursor: pointer;
  }
  button:hover,
  a.button:hover,
  button.tonal,
  a.button.tonal {
    background: var(--af-tint);
  }
  button.primary,
  a.button.primary {
    background: var(--af-link);
    color: var(--af-card);
  }
  button.destructive {
    --af-link: var(--af-bad);
    --af-tint: color-mix(in srgb, var(--af-bad) 12%, transparent);
  }
  button.icon,
  a.button.icon {
    flex: none;
    width: 40px;
    padding: 0;
    color: var(--af-muted);
  }
  button:disabled,
  button[aria-disabled="true"] {
    opacity: 0.38;
    pointer-events: none;
  }
  progress {
    appearance: none;
    width: 100%;
    height: 6px;
    overflow: hidden;
    border: 0;
    border-radius: 3px;
    background: color-mix(in srgb, var(--af-accent) 20%, transparent);
  }
  progress::-webkit-progress-bar {
    background: none;
  }
  progress::-webkit-progress-value {
    background: var(--af-accent);
  }
  progress::-moz-progress-bar {
    background: var(--af-accent);
  }
  @media (max-width: 600px) {
    .card {
      padding: 16px;
    }
  }
`;
