// Opens the sheet's tabs at once. Without this, each is a link that the server answers.
(() => {
  const sheet = () => document.getElementById("sheet");
  const tabs = () => [...document.querySelectorAll("#sheet-tabs a")];
  let shownTab = `tab-${sheet()?.dataset.openTab}`;

  // The address is the one record of which tab is open, so a reload and Back both find it again.
  function showOpenTab() {
    if (!sheet()) return;
    const query = new URLSearchParams(location.search);
    const wanted = query.get("tab") ?? query.get("column");
    const open = tabs().find((tab) => tab.dataset.opens === wanted) ?? tabs().find((tab) => "default" in tab.dataset);
    if (shownTab !== open.id) document.dispatchEvent(new Event("tabchanged"));
    shownTab = open.id;
    sheet().dataset.openTab = open.dataset.opens;
    for (const tab of tabs()) {
      if (tab === open) tab.setAttribute("aria-current", "true");
      else tab.removeAttribute("aria-current");
    }
  }

  function addressOf(name) {
    const address = new URL(location);
    address.hash = "";
    address.searchParams.delete("column");
    if ("default" in document.getElementById(`tab-${name}`).dataset) address.searchParams.delete("tab");
    else address.searchParams.set("tab", name);
    return address.href;
  }

  function openTab(name) {
    if (addressOf(name) !== location.href) history.pushState(null, "", addressOf(name));
    showOpenTab();
  }

  function openTabThatHolds(element) {
    const name = element?.closest("[data-tab]")?.dataset.tab;
    if (!name || !sheet()) return;
    history.replaceState(history.state, "", addressOf(name));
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
    openTab(link.dataset.opens);
    // A link inside a tab has just been hidden, or on a wide screen points at another column.
    if (link.closest("[data-tab]")) document.querySelector(`[data-tab=${link.dataset.opens}] :is(a, summary)`)?.focus();
  });

  // A swipe opens the next tab, unless it began where a finger drags text or scrolls sideways.
  const SWIPE_PIXELS = 60;
  const scrollsSideways = (element) =>
    element && element !== sheet() &&
    ((element.scrollWidth > element.clientWidth && getComputedStyle(element).overflowX === "auto") || scrollsSideways(element.parentElement));
  let swipeFrom;
  document.addEventListener("touchstart", ({ target, touches }) => {
    const isOnSheet = target.closest("main:has(#sheet)") && !target.closest("#reveal, textarea, input[type=text], input[type=number]");
    const isZoomed = visualViewport.scale > 1.05;
    swipeFrom = isOnSheet && touches.length === 1 && !isZoomed && !scrollsSideways(target) ? touches[0] : null;
  }, { passive: true });
  document.addEventListener("touchend", ({ changedTouches: [touch] }) => {
    if (!swipeFrom || !document.getElementById("sheet-tabs")?.offsetParent) return;
    const [across, down] = [touch.clientX - swipeFrom.clientX, touch.clientY - swipeFrom.clientY];
    if (Math.abs(across) < Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) return;
    const next = tabs()[tabs().findIndex((tab) => tab.id === shownTab) - Math.sign(across)];
    if (next) openTab(next.dataset.opens);
  });

  // A refusal such as "no action left" is about one turn, and would be wrong in the next.
  const turn = () => document.getElementById("turn")?.textContent;
  let lastTurn = turn();
  document.addEventListener("htmx:afterSettle", ({ detail }) => {
    if (turn() !== lastTurn && detail.requestConfig?.verb === "get") document.getElementById("toasts").replaceChildren();
    lastTurn = turn();
  });

  addEventListener("popstate", showOpenTab);
  addEventListener("hashchange", followAnchor);
  // An answer is drawn for the tab that was open when it was asked for.
  document.addEventListener("htmx:afterSwap", showOpenTab);
  // What `unsent.js` puts back into a form must be seen.
  document.addEventListener("restoring", ({ target }) => openTabThatHolds(target), true);

  // The styles follow an anchor until now, but a browser's `:target` outlives a change of tab.
  document.documentElement.classList.add("scripted-tabs");
  showOpenTab(); // A copy that was kept for offline use is always drawn at its first tab.
  followAnchor();
})();
