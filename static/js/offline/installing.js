// The page that tells whether this device can work offline, and how to install the app.
(() => {
  const byId = (id) => document.getElementById(id);
  byId("needs-https").hidden = isSecureContext;
  byId("needs-browser").hidden = !isSecureContext || canWorkOffline;
  if (!canWorkOffline) return;
  byId("install").hidden = matchMedia("(display-mode: standalone)").matches;

  document.addEventListener("renewed", async () => {
    await offlineCopies.showList(byId("kept-pages"));
    byId("ready").hidden = false;
  });

  addEventListener("beforeinstallprompt", (offer) => {
    offer.preventDefault();
    byId("install-now").hidden = false;
    byId("install-now").onclick = () => {
      byId("install-now").hidden = true; // An offer works only once.
      offer.prompt();
    };
  });
})();
