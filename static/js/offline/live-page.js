// Runs on every live page. It has the copies kept current, and clears them at signing out.
(() => {
  const SETTLE_MS = 2000;
  const character = () => document.getElementById("sheet")?.dataset.character;
  const shownOnPage = () => [...document.querySelectorAll("#sheet :is(#vitals, #gear, #numbers), #roster")].map((part) => part.textContent).join();
  let lastShown = shownOnPage(), renewal;

  function noteWhatIsShown() {
    const campaign = document.getElementById("live")?.dataset.stream.split("/").pop();
    if (campaign || character()) offlineCopies.noteVisit({ address: location.pathname, sheet: character(), campaign });
    const number = (selector) => Number(document.querySelector(`${selector} .number`)?.textContent.replaceAll(",", ""));
    const shown = Object.entries({ "hit-points": number("#hp"), credits: number("#credits") });
    if (character()) offlineQueue.noteAmounts(character(), Object.fromEntries(shown.filter(([, amount]) => amount >= 0)));
  }

  document.addEventListener("htmx:afterSettle", () => {
    if (shownOnPage() === lastShown) return;
    lastShown = shownOnPage();
    noteWhatIsShown();
    clearTimeout(renewal);
    renewal = setTimeout(offlineSync.run, SETTLE_MS);
  });

  // A sheet outside any campaign has no stream to tell it of what has just been sent.
  document.addEventListener("sent", () => {
    if (character() && !document.getElementById("live")) htmx.ajax("GET", location.href, { source: "#main" }).catch(() => {});
  });

  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-signs-out]")) return;
    const question = "Some changes that were made offline haven't been saved, and will be lost. Go on?";
    if (offlineQueue.all().length && !confirm(question)) return event.preventDefault();
    offlineQueue.forgetEverything();
    offlineCopies.forgetEverything();
  }, true);

  offlineCopies.tidyAddress();
  noteWhatIsShown();
  offlineSync.run();
})();
