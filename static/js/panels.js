// Screens are made of panels. Each request says which ones the page has, so that the server can
// answer with only those that have changed.
(() => {
  // Changing the address would cut off a form that is on its way to another page.
  let isLeaving = false;
  addEventListener("submit", ({ defaultPrevented }) => (isLeaving = !defaultPrevented));

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    isLeaving = false;
    if (!document.querySelector("[data-panel]")) return;
    const held = new URLSearchParams();
    for (const { id, dataset } of document.querySelectorAll("[data-panel], #live")) {
      held.set(id, dataset.seen ?? "");
      if (dataset.cursor) held.set(`${id}.cursor`, dataset.cursor);
    }
    const sender = detail.elt.closest("[data-panel]");
    held.set("from", sender?.id ?? "");
    if (sender?.querySelector(".errorlist")) held.set("refused", "");
    detail.headers["X-Panels"] = held.toString();
  });

  // What is picked on a screen is in its address, so that a reload finds it again.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const address = detail.xhr.getResponseHeader("X-Address");
    if (address && !isLeaving) history.replaceState(history.state, "", address);
    // A form that isn't drawn again still needs a new one-use key.
    const key = detail.xhr.getResponseHeader("X-Key");
    if (key) detail.requestConfig.elt.closest("form").elements.key.value = key;
  });
})();
