// Comforts for the session form. The server keeps the same rules without them.
(() => {
  const form = document.getElementById("session-form");
  const seats = [...form.querySelectorAll(".seat")];
  const pickIn = (seat) => seat.querySelector(".chips :checked");
  const picks = new Map(seats.map((seat) => [seat, pickIn(seat)]));
  const leftOut = new Map();

  // Says who is marked as away beside the outcome buttons, since a phone shows only a few rows.
  function tally() {
    const line = document.getElementById("lineup");
    if (!line) return;
    const playedEarlier = (seat) => [...seat.querySelectorAll(".earlier > .field select")].some(({ value }) => value !== "removed");
    const away = seats.filter((seat) => pickIn(seat).value === "" && !playedEarlier(seat));
    const names = away.map((seat) => seat.querySelector("legend").textContent).join(", ");
    line.textContent = `${seats.length - away.length} playing` + (names && ` · away: ${names}`);
  }

  // A fate belongs to the character that it was set for. When another is picked, the first moves
  // to a line of its own, with the field that the server would have drawn for it.
  function keepWithCharacter(seat, was) {
    const fate = form.elements[`${seat.id}-fate`];
    const out = form.elements[`${seat.id}-out`];
    const level = form.elements[`${seat.id}-level`];
    const name = `${seat.id}-${was.value}`;
    if (fate.value && was.dataset.name) {
      const line = document.getElementById("earlier-line").content.cloneNode(true);
      const select = Object.assign(fate.cloneNode(true), { name, id: name });
      select.add(new Option("Didn't play after all", "removed"));
      select.value = fate.value;
      Object.assign(line.querySelector("label"), { htmlFor: name, textContent: `Earlier: ${was.dataset.name}` }).after(select);
      Object.assign(line.querySelector("[type=checkbox]"), { name: `${name}-out`, checked: out.checked });
      if (level) Object.assign(line.querySelector("[type=hidden]"), { name: `${name}-level`, value: level.value });
      seat.querySelector(".chips").before(line);
      seat.querySelector(".is-away span").textContent = "Nobody else";
      was.closest(".chip").remove();
    }
    fate.value = "";
    if (level) level.value = "";
    // So does a tick, which comes back when its character is picked again.
    leftOut.set(was, out.checked);
    out.checked = leftOut.get(pickIn(seat)) ?? false;
    out.value = "on";
  }

  form.addEventListener("change", ({ target }) => {
    const seat = target.closest(".seat");
    if (seat && target.name === seat.id) {
      keepWithCharacter(seat, picks.get(seat));
      picks.set(seat, target);
    }
    tally();
  });
  // A form that is put back after a failed save needs the lines that were added to it.
  form.addEventListener("restoring", ({ detail: values }) => {
    for (const seat of seats) {
      for (const chip of seat.querySelectorAll(".chips [data-name]")) {
        const fate = values.get(`${seat.id}-${chip.value}`);
        if (!fate || fate === "removed") continue;
        form.elements[`${seat.id}-fate`].value = fate;
        if (chip.checked) seat.querySelector(".is-away input").checked = true;
        keepWithCharacter(seat, chip);
      }
    }
  });
  addEventListener("pageshow", () => {
    for (const seat of seats) picks.set(seat, pickIn(seat));
    tally();
  });
  form.querySelector("[autofocus]")?.scrollIntoView({ block: "center" });
})();
