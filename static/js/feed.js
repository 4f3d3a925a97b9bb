// Adds new lines to the feed: each once, without moving what someone is reading, and aloud.
(() => {
  const list = () => document.getElementById("feed-lines");
  if (!document.getElementById("feed")) return;
  const entries = () => [...(list()?.querySelectorAll(".feed-entry") ?? [])];
  const isShown = () => Boolean(list()?.offsetParent);
  const NEWS_SHOWS_MS = 5000;
  const MOST_ANNOUNCED = 6;

  // It is outside the feed, since a closed column can be neither seen nor heard.
  const news = Object.assign(document.createElement("div"), { id: "feed-news", className: "hidden" });
  news.setAttribute("aria-live", "polite");
  document.body.append(news);
  let newsTimer, hasAskedForEarlier = false, before = null;

  function scroller() {
    for (let node = list(); node && node !== document.body; node = node.parentElement) {
      if (/auto|scroll/.test(getComputedStyle(node).overflowY) && node.scrollHeight > node.clientHeight) return node;
    }
    return document.scrollingElement;
  }

  // Returns the first entry in view, unless the reader can see the top, where new lines arrive.
  function entryBeingRead() {
    if (!isShown()) return null;
    const top = Math.max(scroller().getBoundingClientRect().top, 0);
    if (list().getBoundingClientRect().top >= top) return null;
    return entries().find((entry) => entry.getBoundingClientRect().bottom > top) ?? null;
  }

  // When the whole list is drawn again, it must reach as far back as it does now.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    hasAskedForEarlier ||= Boolean(detail.elt.closest("#feed-earlier"));
    if (!detail.headers["X-Panels"] || !(hasAskedForEarlier || entryBeingRead())) return;
    detail.headers["X-Panels"] += `&feed.end=${document.getElementById("feed-earlier")?.dataset.end ?? "0-0"}`;
  });

  // An answer that holds only new lines has an empty list in place of ours.
  const mayMorph = Idiomorph.defaults.callbacks.beforeNodeMorphed;
  Idiomorph.defaults.callbacks.beforeNodeMorphed = (old, fresh) =>
    !fresh.matches?.("#feed-lines[data-unchanged]") && mayMorph(old, fresh);

  // New lines come in a list of their own, and two answers that overlap both hold the same ones.
  document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
    if (detail.target !== list()) return;
    const items = [...detail.fragment.querySelectorAll(".feed-entry, .feed-day")];
    detail.fragment.replaceChildren(...items.filter(({ id }) => !document.getElementById(id)));
  });

  document.addEventListener("htmx:beforeSwap", () => {
    const reading = entryBeingRead();
    // The entry itself may be about to go, so the next ones are noted too.
    const marks = reading ? entries().slice(entries().indexOf(reading)).slice(0, 3) : [];
    before = {
      ids: new Set(entries().map(({ id }) => id)),
      marks: marks.map((entry) => [entry.id, entry.getBoundingClientRect().top]),
    };
  });

  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    if (!before) return;
    const { ids, marks } = before;
    before = null;
    const [id, top] = marks.find(([each]) => document.getElementById(each)) ?? [];
    // Safari doesn't do this by itself. Where a browser has done it, nothing is left to add.
    if (id) scroller().scrollTop += document.getElementById(id).getBoundingClientRect().top - top;
    const sender = detail.requestConfig?.elt;
    if (sender?.closest("#feed-earlier")) return;
    const firstOld = entries().findIndex((entry) => ids.has(entry.id));
    const fresh = entries().slice(0, firstOld < 0 ? undefined : firstOld);
    if (!fresh.length) return;
    // Whoever has just acted wants to see what came of it. An undo shows in the line that it undid.
    const isOwnDoing = detail.requestConfig?.verb === "post" && !sender.closest("#scratchpad, .feed-entry > form");
    if (isOwnDoing && scroller() !== document.scrollingElement) scroller().scrollTop = 0;
    const isShownElsewhere = isOwnDoing && sender.closest("#sheet, #tables") !== null;
    const isBehindATab = !isShown() && document.querySelector("#column-tabs, #tab-feed") !== null;
    const isOutOfSight = isBehindATab || entryBeingRead() !== null;
    announce(fresh.slice(0, MOST_ANNOUNCED), isOutOfSight && !isShownElsewhere);
  });

  function announce(fresh, isToBeSeen) {
    const lines = fresh.flatMap((entry) => [...entry.querySelectorAll(".feed-line")]);
    news.replaceChildren(...lines.map(copyOf));
    news.classList.toggle("hidden", !isToBeSeen);
    document.body.classList.toggle("has-unread-feed", isToBeSeen && !isShown());
    clearTimeout(newsTimer);
    newsTimer = setTimeout(putNewsAway, NEWS_SHOWS_MS);
  }

  function copyOf(line) {
    const copy = Object.assign(document.createElement("div"), { className: line.className });
    copy.append(...line.cloneNode(true).childNodes);
    return copy;
  }

  function putNewsAway() {
    news.replaceChildren();
    news.classList.add("hidden");
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.closest('[data-picks="column"][data-value="feed"], #tab-feed')) return;
    document.body.classList.remove("has-unread-feed");
    putNewsAway();
  });
})();
