// Opens the sanity check's dialog, and tells the server when its player has seen it.
(() => {
  const TUMBLE_MS = 900;
  const PAUSE_MS = 700; // which lets a tap that ended someone's typing reach its button
  const current = () => document.querySelector("dialog.reveal");
  const stageOf = ({ dataset }) => `${dataset.check} ${dataset.stage}`;
  const closed = new Set();
  const reported = new Set();
  let focused = "";

  function isTyping() {
    const field = document.activeElement;
    return field.matches("textarea, input:not([type=checkbox], [type=radio], [type=range])") && !field.readOnly && field.value !== "";
  }

  async function report(dialog) {
    const stage = stageOf(dialog);
    if (reported.has(stage)) return;
    reported.add(stage);
    const form = dialog.querySelector("#reveal-later");
    const request = { method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual", keepalive: true };
    await fetch(form.action, request).catch(() => reported.delete(stage));
  }

  function open(dialog) {
    if (!dialog.matches(":modal")) {
      dialog.removeAttribute("open"); // A swap that moves a dialog leaves it open, but not modal.
      dialog.showModal();
    }
    if (focused === stageOf(dialog)) return;
    focused = stageOf(dialog);
    dialog.querySelector("h2").focus({ preventScroll: true });
    dialog.scrollTop = 0;
    if (dialog.dataset.stage === "result") setTimeout(() => dialog.open && report(dialog), TUMBLE_MS);
  }

  function showWhatIsDue() {
    const dialog = current();
    if (!dialog || document.hidden) return;
    const isDue = !closed.has(stageOf(dialog));
    if (isDue && (dialog.open || !isTyping())) open(dialog);
    dialog.parentElement.classList.toggle("is-waiting", isDue && !dialog.open);
  }

  function dismiss(dialog) {
    closed.add(stageOf(dialog));
    dialog.close();
    report(dialog);
  }

  document.addEventListener("htmx:afterSettle", showWhatIsDue);
  document.addEventListener("visibilitychange", showWhatIsDue);
  document.addEventListener("focusout", () => current() && setTimeout(showWhatIsDue, PAUSE_MS));
  document.addEventListener("click", ({ target }) => target.closest("#reveal-waiting") && open(current()));
  showWhatIsDue();

  // Escape and a phone's Back close the dialog by themselves.
  document.addEventListener("close", ({ target }) => target === current() && !target.open && dismiss(target), true);
  document.addEventListener("submit", (event) => {
    if (event.target.id !== "reveal-later") return;
    event.preventDefault();
    dismiss(current());
  }, true);

  // A result counts as seen once it is shown, so each request must say that it is still open.
  const isAnswer = (element) => element.id === "reveal-answer";
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (current()?.open && !isAnswer(detail.elt)) detail.headers["X-Reveal"] = current().dataset.check;
  });
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.shouldSwap && isAnswer(detail.requestConfig.elt) && current()) dismiss(current());
  });

  // The dialog covers the toast that says a request has failed.
  for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(failure, ({ detail }) => {
      const line = detail.elt.closest(".reveal")?.querySelector("#reveal-trouble");
      if (!line) return;
      line.textContent = document.getElementById("toasts").textContent;
      line.scrollIntoView({ block: "nearest" });
    });
  }
})();
