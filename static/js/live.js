// Keeps a campaign's page current. The stream announces only a revision number; the page
// then fetches itself, with its viewer's own rights.
(() => {
  const marker = () => document.getElementById("live");
  if (!marker()) return;
  const shown = () => Number(marker().dataset.revision);
  let stream, timer, announced = 0, polling = false, fetching = false, sending = 0, overtaken = false;

  async function refresh() {
    if (fetching || sending) return;
    fetching = true;
    overtaken = false;
    const before = shown();
    await htmx.ajax("GET", (marker().dataset.page ?? location.pathname + location.search), { source: marker() }).catch(() => {});
    fetching = false;
    htmx.trigger(document.body, "refreshed");
    if (shown() < announced) setTimeout(refresh, shown() === before && !overtaken ? 2000 : 0);
  }

  function connect() {
    stream?.close();
    clearTimeout(timer);
    if (document.hidden) return; // browsers allow only six connections to a host
    stream = new EventSource(marker().dataset.stream + (polling ? "?poll" : ""));
    // A stream that opens in silence is stuck in a buffering proxy.
    timer = setTimeout(() => ((polling = true), connect()), 4000);
    stream.onmessage = ({ data }) => {
      clearTimeout(timer);
      announced = Number(data);
      if (announced !== shown()) refresh();
    };
    stream.onerror = () => {
      clearTimeout(timer);
      if (stream.readyState === EventSource.CLOSED) timer = setTimeout(connect, 3000);
    };
  }

  // A refresh that overlaps one of our own forms may be drawn before the form's result or
  // options are saved, yet arrive last. So it waits, and one already under way is thrown away.
  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    if (detail.requestConfig.verb === "get") return;
    sending += 1;
    overtaken = true;
    detail.xhr.addEventListener("loadend", () => {
      sending -= 1;
      if (marker() && shown() < announced) refresh();
    });
  });
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (overtaken && event.detail.elt.id === "live") event.preventDefault();
  });
  // The viewer's link has been revoked.
  document.addEventListener("htmx:responseError", ({ detail }) => {
    if (detail.elt.id === "live" && detail.xhr.status === 404) location.reload();
  });
  document.addEventListener("visibilitychange", connect);
  connect();
})();
