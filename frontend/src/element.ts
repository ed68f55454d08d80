/** Like Lit's customElement, but harmless when an update loads a second bundle into the page. */
export const element = (name: string) => (type: CustomElementConstructor) => {
  if (!customElements.get(name)) customElements.define(name, type);
};
