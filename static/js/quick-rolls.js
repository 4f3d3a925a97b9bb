// Brings a quick roll's result into view, since on a phone it may be below the screen.
document.addEventListener("htmx:beforeSwap", ({ detail: { requestConfig } }) => {
  if (requestConfig.elt.id !== "quick-kinds") return;
  // "Roll again" should stay under the thumb, so after that it is enough to see the name.
  const wanted = requestConfig.triggeringEvent?.submitter?.id === "quick-again" ? "quick-name" : "quick-card";
  setTimeout(() => document.getElementById(wanted)?.scrollIntoView({ block: "nearest" }));
});
