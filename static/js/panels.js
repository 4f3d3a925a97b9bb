// Screens are made of panels. Each request says which ones the page has, so that the server can
// answer with only those that have changed.
(() => {
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (!document.querySelector("[data-panel]")) return;
    const held = new URLSearchParams();
    for (const { id, dataset } of document.querySelectorAll("[data-panel], #live")) {
      held.set(id, dataset.seen ?? "");
      if (dataset.cursor) held.set(`${id}.cursor`, dataset.cursor);
    }
    held.set("from", detail.elt.closest("[data-panel]")?.id ?? "");
    detail.headers["X-Panels"] = held.toString();
  });

  // What is picked on a screen is in its address, so that a reload finds it again.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const address = detail.xhr.getResponseHeader("X-Address");
    if (address) history.replaceState(history.state, "", address);
  });
})();
