// Keeps a campaign's page current. The stream announces only counters. When one that the page
// follows has moved, the page fetches what it lacks, with its viewer's own rights.
(() => {
  const marker = () => document.getElementById("live");
  if (!marker()) return;
  const followers = () => [...document.querySelectorAll("[data-follows]")].map(({ dataset }) => dataset);
  const shown = () => followers().map(({ seen }) => seen).join();
  const isBehind = () => followers().some(({ follows, seen }) => announced[follows] > Number(seen));
  const FIRST_WORD_MS = 4000;
  const SILENCE_MS = 35000; // the server repeats the revision every 15 seconds
  const REFRESH_MS = 20000;
  let stream, timer, revision = 0, announced = {}, polling = false, fetching = false, sending = 0, overtaken = false;

  async function refresh() {
    if (fetching || sending) return;
    fetching = true;
    overtaken = false;
    const before = shown();
    await htmx.ajax("GET", (marker().dataset.page ?? location.pathname + location.search), { source: marker() }).catch(() => {});
    fetching = false;
    htmx.trigger(document.body, "refreshed");
    if (isBehind()) setTimeout(catchUp, shown() === before && !overtaken ? 2000 : 0);
  }

  function catchUp() {
    if (marker() && isBehind()) refresh();
  }

  function unlessHeardWithin(milliseconds, action) {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  }

  function connect() {
    stream?.close();
    clearTimeout(timer);
    if (document.hidden) return; // browsers allow only six connections to a host
    stream = new EventSource(marker().dataset.stream + (polling ? "?counters&poll" : "?counters"));
    // A stream that opens in silence is stuck in a buffering proxy, so we poll. If a poll is
    // silent too, the network is at fault, and the stream gets another chance.
    unlessHeardWithin(FIRST_WORD_MS, () => {
      polling = !polling;
      connect();
    });
    stream.onmessage = ({ data }) => {
      // A connection that a sleeping phone or a router has dropped raises no error.
      unlessHeardWithin(SILENCE_MS, connect);
      if (Number(data) < revision) refresh(); // a backup has been restored
      revision = Number(data);
    };
    stream.addEventListener("counters", ({ data }) => {
      announced = JSON.parse(data);
      catchUp();
    });
    stream.onerror = () => {
      const browserWillRetry = stream.readyState !== EventSource.CLOSED;
      unlessHeardWithin(browserWillRetry ? SILENCE_MS : 3000, connect);
    };
  }

  // A refresh that is lost on a dead connection would otherwise hold up every later one.
  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    if (detail.elt.id === "live") detail.xhr.timeout = REFRESH_MS;
  });
  // A refresh that overlaps one of our own forms may be drawn before the form is
  // saved, yet arrive last. So it waits, and one already under way is thrown away.
  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    if (detail.requestConfig.verb === "get") return;
    sending += 1;
    overtaken = true;
    detail.xhr.addEventListener("loadend", () => {
      sending -= 1;
      catchUp();
    });
  });
  // A link changes what the page shows, so a refresh still under way would bring the old view back.
  // The link's answer may also be older than a refresh that has just landed.
  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    if (detail.requestConfig.verb !== "get" || detail.elt.id === "live") return;
    detail.xhr.addEventListener("load", () => {
      overtaken = true;
      catchUp();
    });
  });
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (overtaken && event.detail.elt.id === "live") event.preventDefault();
  });
  // A form that leads elsewhere may take this page away, as removing a player does. A refresh
  // would then find nothing, and cut off the page that is loading.
  function holdWhileLeaving() {
    sending += 1;
    overtaken = true;
    setTimeout(() => {
      sending -= 1; // the reader must have stopped the load
      catchUp();
    }, REFRESH_MS);
  }
  addEventListener("submit", ({ target, defaultPrevented }) => {
    if (!defaultPrevented && target.getAttribute("method") === "post") holdWhileLeaving();
  });
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.getResponseHeader("HX-Redirect")) holdWhileLeaving();
  });
  // The viewer's link has been revoked.
  document.addEventListener("htmx:responseError", ({ detail }) => {
    if (detail.elt.id === "live" && detail.xhr.status === 404) location.reload();
  });
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  connect();
})();
