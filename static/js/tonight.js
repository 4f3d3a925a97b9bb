// Opens Tonight's tabs at once. Without this, each is a link that the server answers.
(() => {
  // The address is the one record of which tabs are open, so a reload finds them again.
  function showOpenTabs() {
    for (const [name, value] of new URLSearchParams(location.search)) {
      const tabs = [...document.querySelectorAll("a[data-picks]")].filter((tab) => tab.dataset.picks === name);
      if (!tabs.some((tab) => tab.dataset.value === value)) continue;
      for (const tab of tabs) tab.ariaCurrent = tab.dataset.value === value ? "true" : null;
      for (const part of document.querySelectorAll(`[data-${name}]`)) {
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

  // An answer is drawn for the tabs that were open when it was asked for, or it opens others.
  document.addEventListener("htmx:afterSwap", showOpenTabs);
})();
