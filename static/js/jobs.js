// Whoever has watched a file being made gets it without another tap. A later visit doesn't.
(() => {
  const [visit] = performance.getEntriesByType("navigation");
  const link = document.getElementById("job-file");
  const fetched = `fetched ${link.pathname}`;
  if (visit?.type !== "reload" || sessionStorage.getItem(fetched)) return;
  sessionStorage.setItem(fetched, "yes");
  link.click();
})();
