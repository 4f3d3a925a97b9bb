// Says who is marked as away beside the outcome buttons, since a phone shows only a few rows.
(() => {
  const form = document.getElementById("session-form");
  function tally() {
    const seats = [...form.querySelectorAll(".seat")];
    const away = seats.filter((seat) => seat.matches(":has(.is-away :checked):not(:has(> .field))"));
    const names = away.map((seat) => seat.querySelector("legend").textContent).join(", ");
    const text = `${seats.length - away.length} playing` + (names && ` · away: ${names}`);
    document.getElementById("lineup").textContent = text;
  }
  form.addEventListener("change", tally);
  addEventListener("pageshow", tally);
  form.querySelector("[autofocus]")?.scrollIntoView({ block: "center" });
})();
