// Opens Tonight's tabs at once. Without this, each is a link that the server answers.
(() => {
  const tabsFor = (name) => [...document.querySelectorAll(`a[data-picks="${name}"]`)];
  // The server opens whatever is most useful, which changes as the evening goes on. Only a reader's
  // own tap may switch a tab, so those that the page began with stay open until then.
  const current = document.querySelectorAll("a[data-picks][aria-current]");
  const opened = new Map([...current].map(({ dataset }) => [dataset.picks, dataset.value]));

  // A tab that was chosen is named in the address, so that a reload finds it again.
  function showOpenTabs() {
    const asked = new URLSearchParams(location.search);
    for (const name of opened.keys()) {
      if (tabsFor(name).some((tab) => tab.dataset.value === asked.get(name))) opened.set(name, asked.get(name));
      const value = opened.get(name);
      for (const tab of tabsFor(name)) tab.ariaCurrent = tab.dataset.value === value ? "true" : null;
      for (const part of document.querySelectorAll(`#tonight [data-${name}]`)) {
        part.classList.toggle("is-open", part.dataset[name] === value);
      }
    }
  }

  document.addEventListener("click", (event) => {
    const tab = event.target.closest("a[data-picks]");
    if (!tab || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const address = new URL(location);
    address.searchParams.set(tab.dataset.picks, tab.dataset.value);
    history.replaceState(history.state, "", address);
    showOpenTabs();
  });

  // A link's `data-leads-to` names a panel that is far from it on the page, and takes the reader there.
  let opening = null;
  document.addEventListener("htmx:beforeSwap", ({ detail }) => (opening = detail.requestConfig.elt.dataset.leadsTo));
  document.addEventListener("htmx:afterSettle", () => {
    const heading = opening && document.querySelector(`#${opening} h2`);
    opening = null;
    if (!heading) return;
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    heading.closest(".session-card").scrollIntoView({ block: "nearest" });
  });

  // A form or link marked `data-to-top` replaces all that its panel shows, which is then read from the top.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const panel = detail.requestConfig.elt.closest("[data-to-top]")?.closest("[data-panel]");
    if (panel) setTimeout(() => panel.querySelector(".errorlist") || panel.firstElementChild?.scrollIntoView({ block: "nearest" }));
  });

  // An answer is drawn for the tabs that were open when it was asked for, or it opens others.
  document.addEventListener("htmx:afterSwap", showOpenTabs);
})();
