// Shows, on every page, the changes that are waiting to be sent and those that were refused.
(() => {
  const MOST_LISTED = 20;
  const summary = element("summary");
  const list = element("ol");
  const waitingNotice = element("details", { className: "notice" }, summary, list);
  const bar = element("aside", { id: "waiting", ariaLabel: "Changes made offline", ariaLive: "polite" });
  const counted = (count) => `${count.toLocaleString("en")} ${count === 1 ? "change" : "changes"}`;
  const inWords = (change) => `${change.name}: ${change.told}`;

  function refusalNotice(change) {
    const button = (text, act) => element("button", { type: "button", onclick: () => act(change) }, text);
    const words = element("p", {}, element("strong", {}, `Not saved. ${inWords(change)}.`), ` ${change.refusal}`);
    const buttons = element("div", { className: "row" }, button("Try again", offlineQueue.retry), button("Dismiss", offlineQueue.dismiss));
    return element("div", { className: "notice error prompt" }, words, buttons);
  }

  function draw() {
    const waiting = offlineQueue.waiting();
    const refused = offlineQueue.all().filter(({ refusal }) => refusal);
    summary.textContent = `${counted(waiting.length)} waiting to be sent`;
    list.start = Math.max(waiting.length - MOST_LISTED, 0) + 1;
    list.replaceChildren(...waiting.slice(-MOST_LISTED).map((change) => element("li", {}, inWords(change))));
    bar.replaceChildren(...refused.slice(0, MOST_LISTED).map(refusalNotice));
    if (refused.length > 1) {
      const dismissAll = () => offlineQueue.settle(refused, []);
      bar.append(element("button", { type: "button", onclick: dismissAll }, `Dismiss all ${counted(refused.length)}`));
    }
    // A kept page has a place for these, so that its buttons don't move under the finger.
    const place = document.getElementById("waiting-place") ?? bar;
    if (waiting.length) place.append(waitingNotice);
    else waitingNotice.remove();
    if (!bar.children.length) bar.remove();
    else if (!bar.isConnected) document.getElementById("main").before(bar);
  }

  document.addEventListener("sent", ({ detail: count }) => {
    if (count) document.getElementById("toasts").replaceChildren(element("p", { className: "notice success" }, `Saved ${counted(count)} made offline.`));
  });
  document.addEventListener("queuechanged", draw);
  draw();
})();
