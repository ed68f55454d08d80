// Home Assistant replaces the page's registry of elements as it starts, and this may load first.
void customElements.whenDefined("home-assistant").then(() => import("./card"));
