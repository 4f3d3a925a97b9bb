// Runs a kept copy of a page: says how old it is, and leads back to the live one.
(() => {
  const QUICK_MS = 1500;
  const QUIET_MS = 6000;
  const byId = (id) => document.getElementById(id);
  const handover = sessionStorage.getItem("starlite handover");
  sessionStorage.removeItem("starlite handover");
  // Someone who asked for the copy isn't sent away from it.
  let wasCutOff = !new URLSearchParams(location.search).has("offline") || handover !== null;
  let lastTouched = performance.now(), homecoming;
  offlineCopies.tidyAddress();
  document.documentElement.dataset.theme = document.cookie.match(/(?:^|; )theme=(\w+)/)?.[1] ?? "system";

  const isHome = location.pathname === "/app/offline/";
  function goOnline() {
    const live = new URL(isHome ? "/app/start/" : location, location);
    live.searchParams.set("online", "");
    location.replace(live);
  }

  // The page goes back by itself on a good connection, but never from under a finger or a result.
  function goOnlineWhenQuiet() {
    const isBusy = performance.now() - lastTouched < QUIET_MS || document.activeElement.matches("input") || offlineQueue.waiting().length;
    if (isBusy) {
      homecoming = setTimeout(goOnlineWhenQuiet, 1000);
    } else {
      sessionStorage.setItem("starlite went online", Date.now());
      goOnline();
    }
  }

  function showConnection(isReached) {
    clearTimeout(homecoming);
    byId("connection").textContent = isReached ? "A kept copy" : "Offline";
    byId("go-online").textContent = isReached ? "Go live" : "Try again";
    byId("go-online").classList.toggle("primary", isReached);
  }

  document.addEventListener("reached", ({ detail: milliseconds }) => {
    showConnection(true);
    // If the live page alone is failing, going back again and again wouldn't help.
    const hasJustTried = Date.now() - sessionStorage.getItem("starlite went online") < 30000;
    if (!wasCutOff) return;
    if (milliseconds < QUICK_MS && !hasJustTried) goOnlineWhenQuiet();
    else homecoming = setTimeout(offlineSync.run, QUIET_MS);
  });
  document.addEventListener("unreached", () => {
    wasCutOff = true;
    showConnection(false);
  });
  addEventListener("offline", offlineSync.run);
  document.addEventListener("sent", () => (lastTouched = performance.now())); // The news of that must be read first.
  for (const touch of ["pointerdown", "keydown", "scroll"]) addEventListener(touch, () => (lastTouched = performance.now()), true);
  byId("go-online").addEventListener("click", goOnline);
  // Nothing here can be sent, such as the bestiary's search.
  addEventListener("submit", (event) => event.preventDefault());

  if (byId("kept-pages")) {
    offlineCopies.showList(byId("kept-pages"));
    byId("not-kept").hidden = ["/", "/start/", "/app/start/", "/app/offline/"].includes(location.pathname);
  } else {
    offlineCopies.pageAt(location.pathname).then((page) => {
      if (page) byId("current-at").textContent = `as of ${offlineCopies.tellTime(page.currentAt)}`;
    });
  }

  const sheet = byId("sheet");
  if (sheet) {
    const draw = runOfflineSheet(sheet, byId("result"), offlineQueue);
    for (const news of ["queuechanged", "reached"]) document.addEventListener(news, draw);
    document.addEventListener("tabchanged", () => byId("result").replaceChildren());
    if (handover) byId("result").append(element("p", { className: "result is-news" }, handover));
  }
  for (const time of document.querySelectorAll("time[datetime]")) time.textContent = offlineCopies.tellTime(time.dateTime);
  offlineSync.run();
})();
