// Opens the sheet's tabs at once. Without this, each is a link that the server answers.
(() => {
  const sheet = () => document.getElementById("sheet");
  const tabs = () => [...document.querySelectorAll("#sheet-tabs a")];
  let shownTab = `tab-${sheet()?.dataset.openTab}`;

  // The address is the one record of which tab is open, so a reload and Back both find it again.
  function showOpenTab() {
    if (!sheet()) return;
    const wanted = new URLSearchParams(location.search).get("tab");
    const open = tabs().find((tab) => tab.dataset.opens === wanted) ?? tabs()[0];
    if (shownTab !== open.id) document.dispatchEvent(new Event("tabchanged"));
    shownTab = open.id;
    sheet().dataset.openTab = open.dataset.opens;
    for (const tab of tabs()) {
      if (tab === open) tab.setAttribute("aria-current", "true");
      else tab.removeAttribute("aria-current");
    }
  }

  function openTabThatHolds(element) {
    const name = element?.closest("[data-tab]")?.dataset.tab;
    if (!name) return;
    history.replaceState(history.state, "", document.getElementById(`tab-${name}`).href);
    showOpenTab();
  }

  function followAnchor() {
    const target = document.getElementById(location.hash.slice(1));
    openTabThatHolds(target);
    target?.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-opens]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (link.href !== location.href) history.pushState(null, "", link.href);
    showOpenTab();
    // A link inside a tab has just been hidden, or on a wide screen points at another column.
    if (link.closest("[data-tab]")) document.querySelector(`[data-tab=${link.dataset.opens}] :is(a, summary)`)?.focus();
  });

  addEventListener("popstate", showOpenTab);
  addEventListener("hashchange", followAnchor);
  // An answer is drawn for the tab that was open when it was asked for.
  document.addEventListener("htmx:afterSwap", showOpenTab);
  // What `unsent.js` puts back into a form must be seen.
  document.addEventListener("restoring", ({ target }) => openTabThatHolds(target), true);

  // The styles follow an anchor until now, but a browser's `:target` outlives a change of tab.
  document.documentElement.classList.add("scripted-tabs");
  followAnchor();
})();
