// The server sends a roll's result once, so the page keeps it. It floats by the thumb only while
// it is news. After that it is a line at the page's foot.
(() => {
  const NEWS_MINUTES = 2;
  const result = () => document.querySelector("#result .result");
  const reveal = () => document.querySelector("#reveal dialog")?.id;
  const setAside = () => result()?.classList.add("set-aside");
  const putAway = () => result()?.remove();
  let latest, rolledAt, lastReveal = reveal();

  const mayMorph = Idiomorph.defaults.callbacks.beforeNodeMorphed;
  Idiomorph.defaults.callbacks.beforeNodeMorphed = (old, fresh) =>
    (old.id !== "result" || "fresh" in fresh.dataset) && mayMorph(old, fresh);

  function showAge() {
    if (!result()) return;
    if (result().id !== latest) rolledAt = Date.now() - 1000 * result().dataset.age;
    latest = result().id;
    const minutes = Math.floor((Date.now() - rolledAt) / 60000);
    const age = minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
    result().querySelector(".age").textContent = minutes ? age : "just now";
    if (minutes >= NEWS_MINUTES) setAside();
  }

  // The button that was tapped stays in reach, for rolling again.
  function uncoverButton() {
    const button = document.activeElement.closest("button")?.getBoundingClientRect();
    const card = document.getElementById("result").getBoundingClientRect();
    if (!button || button.right < card.left || button.left > card.right) return;
    if (button.bottom > card.top && button.top < card.bottom) scrollBy(0, button.bottom - card.top + 8);
  }

  document.addEventListener("htmx:afterSettle", () => {
    if (result() && result().id !== latest) uncoverButton();
    showAge();
    // A sanity check that has just come due is bigger news.
    if (reveal() && reveal() !== lastReveal) putAway();
    lastReveal = reveal();
  });

  // While a roll is on its way, and if it never arrives, the last result mustn't pass for it.
  document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
    const earlier = result();
    if (!earlier || !elt.matches("#tray, #attempts :is([name=attempt], [name=prepare])")) return;
    earlier.classList.add("is-outdated");
    xhr.addEventListener("loadend", () => earlier.matches(".is-outdated") && earlier.remove());
  });

  document.addEventListener("submit", (event) => {
    if (event.target.id !== "dismiss-result") return;
    event.preventDefault();
    putAway();
    document.getElementById("main").focus({ preventScroll: true });
  });

  document.addEventListener("tabchanged", setAside);
  document.addEventListener("visibilitychange", showAge);
  setInterval(showAge, 10000);
  showAge();
})();
