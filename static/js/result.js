// A result floats by the thumb only while it is news. After that it is a line at the page's foot.
(() => {
  const result = () => document.querySelector(".result");
  let earlier, latest = result()?.id;

  function setAside() {
    earlier = result()?.id;
    result()?.classList.add("set-aside");
  }

  // A form that was sent before the scripts arrived brings its result by way of a redirect.
  const wasRedirected = performance.getEntriesByType("navigation")[0]?.redirectCount;
  if (!wasRedirected || result()?.matches(".set-aside")) setAside();
  document.addEventListener("tabchanged", setAside);

  // The server doesn't know what has been seen, so each of its answers draws the result in full.
  for (const moment of ["htmx:afterSwap", "htmx:afterSettle"]) {
    document.addEventListener(moment, () => result()?.classList.toggle("set-aside", result().id === earlier));
  }

  // The button that was tapped stays in reach, for rolling again.
  document.addEventListener("htmx:afterSettle", () => {
    if (result()?.id === latest) return;
    latest = result()?.id;
    const button = document.activeElement.closest("button")?.getBoundingClientRect();
    const card = document.getElementById("result")?.getBoundingClientRect();
    if (!latest || !button || button.right < card.left || button.left > card.right) return;
    if (button.bottom > card.top && button.top < card.bottom) scrollBy(0, button.bottom - card.top + 8);
  });
})();
