// On a phone, a step folds once it is finished. This keeps the reader's place when that happens.
(() => {
  let changedStep = null;
  document.addEventListener("change", ({ target }) => (changedStep = target.closest(".step")?.id));
  document.addEventListener("click", ({ target }) => {
    if (target.closest("button")) changedStep = target.closest(".step")?.id;
  });

  document.addEventListener("htmx:afterSettle", () => {
    const step = document.getElementById(changedStep);
    const summary = step?.querySelector(".step-fold summary");
    changedStep = null;
    // A wide screen folds nothing, and someone on a keyboard may still be going through the options.
    if (!summary?.offsetParent || step.querySelector(".step-body :focus-visible")) return;
    summary.parentElement.open = false;
    // The reader may already have moved on to another field.
    const focused = document.activeElement;
    if (focused !== document.body && !step.contains(focused) && !focused.contains(step)) return;
    summary.focus({ preventScroll: true });
    summary.scrollIntoView({ block: "nearest" });
  });
})();
