// A live sheet that loses the network hands over to its copy, with any taps that got no answer.
(() => {
  const SLOW_MS = 5000;
  const AMOUNT_FORMS = { hp: "hit-points", credits: "credits" };
  const character = () => document.getElementById("sheet")?.dataset.character;
  let hasCopy = false, isHandingOver = false;

  async function lookForCopy() {
    hasCopy = Boolean(navigator.serviceWorker.controller && (await offlineCopies.pageAt(location.pathname))?.character);
  }

  // These are the taps on hit points and credits that have had no answer yet, the oldest first.
  // One has a `tap` once it has been sent. The rest are waiting their turn inside htmx.
  let unanswered = [], postsUnderWay = 0, isLeaving = false;
  const kindOf = (form) => AMOUNT_FORMS[form?.getAttribute("action")?.split(`/${character()}/`)[1]?.slice(0, -1)];

  document.addEventListener("submit", ({ target: form, submitter }) => {
    // Only − and + are meant to be tapped again and again. Elsewhere a second tap is impatience.
    const isRepeat = !form.closest("[data-repeat]") && unanswered.some((earlier) => earlier.form === form);
    if (!kindOf(form) || isRepeat) return;
    const values = new FormData(form, submitter);
    unanswered.push({ form, kind: kindOf(form), change: values.get("amount") * values.get("direction") });
  }, true);

  // The server may have saved a tap that was sent, so that one waits under the key it was sent with.
  // Taps that went out under the same key can only have counted once between them.
  function queueUnanswered() {
    const keysTaken = new Set();
    for (const { kind, change, tap } of unanswered.splice(0).filter(({ change }) => Number.isInteger(change) && change)) {
      const ownTap = keysTaken.has(JSON.stringify(tap)) ? undefined : tap;
      keysTaken.add(JSON.stringify(tap));
      const name = document.querySelector("#sheet h1").textContent;
      offlineQueue.add({ character: character(), name, kind, change, tap: ownTap, told: tellChange(kind, change) });
    }
  }

  addEventListener("pagehide", queueUnanswered);
  // Some browsers cut requests off as soon as a link is followed, which is no sign of a lost network.
  addEventListener("beforeunload", () => {
    isLeaving = true;
    setTimeout(() => (isLeaving = false), 1000);
  });

  function handOver(message, { atOnce = false } = {}) {
    queueUnanswered();
    isHandingOver = true;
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

  // A live sheet that has gone quiet would otherwise look as current as ever.
  addEventListener("offline", () => {
    if (!hasCopy) return;
    const offer = offerToPlayOffline("You are offline, so this page may be out of date.", "");
    addEventListener("online", () => offer.remove(), { once: true });
  });

  document.addEventListener("htmx:beforeRequest", (event) => isHandingOver && event.preventDefault());

  document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr, requestConfig } }) => {
    if (requestConfig.verb !== "post" || !character()) return;
    const form = elt.closest("form");
    const isAmount = Boolean(kindOf(form));
    const sent = unanswered.find((each) => each.form === form && !each.tap);
    if (sent) sent.tap = { path: requestConfig.path, values: Object.fromEntries(requestConfig.formData) };
    postsUnderWay += 1;
    const wasOffline = !navigator.onLine;
    const doubt = isAmount ? "" : "Your last tap got no answer. If it was a roll that arrived, it is in the log.";
    let offer;
    const slow = setTimeout(() => hasCopy && (offer = offerToPlayOffline("No answer yet. The signal may be weak.", doubt)), SLOW_MS);

    xhr.addEventListener("loadend", () => {
      clearTimeout(slow);
      offer?.remove();
      postsUnderWay -= 1;
      const hasFailed = xhr.status === 0 || xhr.status >= 502;
      if (isHandingOver || (hasFailed && isLeaving)) return;
      if (hasFailed && hasCopy && isAmount) return handOver("");
      // With nothing under way, any tap that htmx hasn't sent is one that it has dropped.
      unanswered = postsUnderWay ? unanswered.filter((each) => each !== sent) : [];
      if (!hasFailed || !hasCopy) return;
      const advice = form?.matches("#attempts, #tray") ? "You can roll here." : "It must wait until you are back online.";
      if (wasOffline) handOver(`There is no connection, so that wasn't sent. ${advice}`);
      else offerToPlayOffline("Is the signal gone?", doubt);
    });
  });

  document.addEventListener("renewed", lookForCopy);
  navigator.serviceWorker.addEventListener("controllerchange", lookForCopy);
  lookForCopy();
})();
