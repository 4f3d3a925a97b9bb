// Whoever has watched a file being made gets it without another tap.
document.addEventListener("htmx:afterSettle", function fetchTheFile() {
  const link = document.getElementById("job-file");
  if (!link) return;
  document.removeEventListener("htmx:afterSettle", fetchTheFile);
  link.click();
});
