// Makes Back show a page as the server has it now.
(() => {
  // A page that answers a form would otherwise be fetched by sending that form again.
  history.replaceState(history.state, "");

  // Some browsers keep a page in memory whatever its headers say, and show it after signing out.
  addEventListener("pagehide", ({ persisted }) => {
    if (persisted) document.body.hidden = true;
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
})();
