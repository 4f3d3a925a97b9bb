// The live pages' part in working offline. They have the copies kept current, and a sheet that
// loses the network hands over to its copy.
(() => {
  const SLOW_MS = 5000;
  const SETTLE_MS = 2000;
  const AMOUNT_FORMS = { hp: "hit-points", credits: "credits" };
  const character = () => document.getElementById("sheet")?.dataset.character;
  const shownOnPage = () => [...document.querySelectorAll("#sheet :is(#vitals, #gear, #numbers), #roster")].map((part) => part.textContent).join();
  let hasCopy = false, isHandingOver = false, lastShown = shownOnPage(), renewal;

  function noteWhatIsShown() {
    const campaign = document.getElementById("live")?.dataset.stream.split("/").pop();
    if (campaign || character()) offlineCopies.noteVisit({ address: location.pathname, sheet: character(), campaign });
    const number = (selector) => Number(document.querySelector(`${selector} .number`)?.textContent.replaceAll(",", ""));
    const shown = Object.entries({ "hit-points": number("#hp"), credits: number("#credits") });
    if (character()) offlineQueue.noteAmounts(character(), Object.fromEntries(shown.filter(([, amount]) => amount >= 0)));
  }

  async function lookForCopy() {
    hasCopy = Boolean(navigator.serviceWorker.controller && (await offlineCopies.pageAt(location.pathname))?.character);
  }

  // These are the taps on hit points and credits that have had no answer yet, the oldest first.
  const unanswered = [];
  const kindOf = (form) => AMOUNT_FORMS[form?.getAttribute("action")?.split(`/${character()}/`)[1]?.slice(0, -1)];

  document.addEventListener("submit", ({ target: form, submitter }) => {
    if (!kindOf(form)) return;
    const values = new FormData(form, submitter);
    unanswered.push({ kind: kindOf(form), change: values.get("amount") * values.get("direction") });
  }, true);

  function handOver(message, { atOnce = false } = {}) {
    isHandingOver = true;
    const name = document.querySelector("#sheet h1").textContent;
    for (const { kind, change, tap } of unanswered.splice(0).filter(({ change }) => Number.isInteger(change) && change)) {
      offlineQueue.add({ character: character(), name, kind, change, tap, told: tellChange(kind, change) });
    }
    sessionStorage.setItem("starlite handover", message);
    const address = new URL(location);
    address.hash = "";
    if (atOnce) address.searchParams.set("offline", "");
    location.replace(address);
  }

  function offerToPlayOffline(text, message) {
    const button = element("button", { type: "button", onclick: () => handOver(message, { atOnce: true }) }, "Play offline");
    const offer = element("div", { className: "notice prompt" }, element("p", {}, text), button);
    document.getElementById("toasts").append(offer);
    return offer;
  }

  document.addEventListener("htmx:beforeRequest", (event) => isHandingOver && event.preventDefault());

  document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr, requestConfig } }) => {
    if (requestConfig.verb !== "post" || !character()) return;
    const isAmount = Boolean(kindOf(elt.closest("form")));
    const sent = isAmount && unanswered.find(({ tap }) => !tap);
    // The server may have saved it, so it waits under the key that it was sent with.
    if (sent) sent.tap = { path: requestConfig.path, values: Object.fromEntries(requestConfig.formData) };
    const wasOffline = !navigator.onLine;
    const doubt = isAmount ? "" : "Your last tap got no answer. If it was a roll that arrived, it is in the log.";
    let offer;
    const slow = setTimeout(() => hasCopy && (offer = offerToPlayOffline("No answer yet. The signal may be weak.", doubt)), SLOW_MS);

    xhr.addEventListener("loadend", () => {
      clearTimeout(slow);
      offer?.remove();
      if (isHandingOver) return;
      const hasFailed = xhr.status === 0 || xhr.status >= 502;
      if (hasFailed && hasCopy && isAmount) return handOver("");
      if (sent) unanswered.splice(unanswered.indexOf(sent), 1);
      if (!hasFailed || !hasCopy) return;
      if (wasOffline) handOver("There is no connection, so that wasn't sent. You can roll here.");
      else offerToPlayOffline("Is the signal gone?", doubt);
    });
  });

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

  // This asked the service worker for patience, which a reload shouldn't get.
  const address = new URL(location);
  if (["online", "offline"].some((name) => address.searchParams.has(name))) {
    ["online", "offline"].forEach((name) => address.searchParams.delete(name));
    history.replaceState(history.state, "", address);
  }

  document.addEventListener("renewed", lookForCopy);
  navigator.serviceWorker.addEventListener("controllerchange", lookForCopy);
  noteWhatIsShown();
  lookForCopy();
  offlineSync.run();
})();
