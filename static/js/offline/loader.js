// Starts the scripts that keep pages for offline use, where a browser allows that. Nothing is
// fetched for later until the page itself has all that it needs.
const canWorkOffline = Boolean(navigator.serviceWorker && window.caches && navigator.locks && AbortSignal.timeout);

addEventListener("load", async () => {
  const scripts = document.querySelector("meta[name=keeping-scripts]")?.content.split(" ");
  // A browser refuses to register it if the user has switched storage off.
  if (!scripts || !canWorkOffline || !(await navigator.serviceWorker.register("/sw.js").catch(() => null))) return;
  for (const src of scripts) document.head.append(Object.assign(document.createElement("script"), { src, async: false }));
});
