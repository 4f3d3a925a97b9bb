// On a phone, a step folds once it is finished. This keeps the reader's place when that happens.
(() => {
  let changedStep = null;
  document.addEventListener("change", ({ target }) => (changedStep = target.closest(".step")?.id));
  document.addEventListener("click", ({ target }) => {
    if (target.closest("button")) changedStep = target.closest(".step")?.id;
  });

  // Arrow keys choose as they move, so someone on a keyboard may still be going through the options.
  document.addEventListener("htmx:afterSwap", () => {
    const fold = document.querySelector(".step-fold:has(+ .step-body :focus-visible)");
    if (!fold) return;
    fold.open = true;
    changedStep = null;
  });

  document.addEventListener("htmx:afterSettle", () => {
    const step = document.getElementById(changedStep);
    const summary = step?.querySelector(".step-fold summary");
    changedStep = null;
    if (!summary?.offsetParent) return; // a wide screen folds nothing
    summary.parentElement.open = false;
    const focused = document.activeElement;
    const hasMovedOn = !step.contains(focused) && !focused.contains(step);
    if (hasMovedOn) return;
    summary.focus({ preventScroll: true });
    summary.scrollIntoView({ block: "nearest" });
  });
})();
