// Sends what is waiting, and then renews the copies. It tells the page how that went, by a
// "reached" or an "unreached" event, and keeps trying for as long as it fails.
const offlineSync = (() => {
  const CHANGES = "/app/changes/";
  const RETRY_MS = 10000;
  const tell = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
  let retry, isAsked = false;

  async function sendWaiting() {
    if (!offlineQueue.waiting().length) return;
    const { token, most } = await (await offlineCopies.request(CHANGES)).json();
    let saved = 0;
    while (offlineQueue.waiting().length) {
      const changes = offlineQueue.waiting().slice(0, most);
      const body = new URLSearchParams({ csrfmiddlewaretoken: token, batch: JSON.stringify({ changes }) });
      const { refusals, amounts } = await (await offlineCopies.request(CHANGES, { method: "POST", body })).json();
      for (const [character, now] of Object.entries(amounts)) offlineQueue.noteAmounts(character, now);
      offlineQueue.settle(changes, refusals);
      saved += refusals.filter((refusal) => !refusal).length;
      tell("sent", saved);
    }
  }

  async function takeTurn() {
    isAsked = false;
    clearTimeout(retry);
    try {
      await sendWaiting();
      const asked = performance.now();
      const pages = await offlineCopies.wanted();
      const sheets = pages.filter(({ character }) => character);
      sheets.forEach(({ character, amounts }) => offlineQueue.noteAmounts(character, amounts));
      offlineQueue.forgetAmountsExcept(sheets.map(({ character }) => character));
      tell("reached", performance.now() - asked);
      await offlineCopies.renew(pages);
      tell("renewed");
    } catch {
      tell("unreached");
      retry = setTimeout(() => document.hidden || run(), RETRY_MS);
    }
  }

  // Tabs take turns, and one turn serves all that was asked for before it began.
  function run() {
    if (isAsked) return;
    isAsked = true;
    navigator.locks.request("starlite sync", takeTurn);
  }

  addEventListener("online", run);
  document.addEventListener("queued", run);
  document.addEventListener("visibilitychange", () => document.hidden || run());
  return { run };
})();
