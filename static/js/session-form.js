// Changes the session form's list of who came in place. Without this, the same buttons send the
// form and the server draws it again. Names that need looking up go to the server either way.
function runLineup(form, signal) {
  const listen = (target, type, listener) => target.addEventListener(type, listener, { signal });
  const seats = [...form.querySelectorAll(".seat")];
  const who = form.elements.who;
  const addTyped = form.querySelector("#add-player button");
  const couldBe = document.getElementById("could-be");
  const { adventure, displaced, new_instead: newInstead } = form.elements;
  const spellings = JSON.parse(document.getElementById("add-player").dataset.spellings);
  const selectIn = (seat) => seat.querySelector(".seat-controls select");
  const pickIn = (seat) => selectIn(seat).selectedOptions[0];
  const fieldOf = (seat, name) => form.elements[`${seat.id}-${name}`];
  const nameOf = (seat) => seat.querySelector("legend").textContent;
  const chipFor = (seat) => form.querySelector(`.offers [value="${seat.id}"]`);
  const earlierFates = (seat) => [...seat.querySelectorAll(".earlier > .field select")];
  const isHere = (seat) => selectIn(seat).value !== "" || earlierFates(seat).some(({ value }) => value !== "removed");
  const picks = new Map(seats.map((seat) => [seat, pickIn(seat)]));
  const leftOut = new Map();

  // Once the list is the user's own, a live change to the page around it must leave it alone.
  const keep = () => form.setAttribute("data-keep", "");
  listen(form, "input", keep);

  function say(news) {
    keep();
    document.getElementById("lineup-news").textContent = news;
    newInstead.hidden = true;
  }

  function draw(seat) {
    const pick = selectIn(seat).value;
    picks.set(seat, pickIn(seat));
    seat.hidden = !pick && !seat.querySelector(".earlier, .errorlist");
    chipFor(seat).hidden = !seat.hidden || !("regular" in seat.dataset);
    if (seat.hidden) return;
    const face = `template[data-face="${pick}"]`;
    const { content } = seat.querySelector(face) ?? form.querySelector(face);
    seat.querySelector(".face").replaceChildren(content.cloneNode(true));
    for (const tick of seat.querySelectorAll(".level-up")) tick.classList.toggle("is-unpicked", tick.dataset.character !== pick);
  }

  function tally() {
    const walkIns = form.querySelectorAll(".walk-in").length;
    const total = seats.filter((seat) => isHere(seat) || "regular" in seat.dataset).length;
    document.getElementById("tally").textContent = `${seats.filter(isHere).length + walkIns} of ${total + walkIns}`;
    drawSummary();
  }

  // Tonight shows who is here in a line of its own, while the list is folded away.
  function drawSummary() {
    const line = (row, player, character) => {
      const item = document.createElement("li");
      const name = Object.assign(document.createElement("strong"), { textContent: character || "A new character" });
      item.append(row.querySelector(".emblem").cloneNode(true), name, Object.assign(document.createElement("small"), { textContent: player }));
      return item;
    };
    const typed = (name) => form.querySelector(`[name="${name}"]`).value;
    const seated = seats.filter((seat) => selectIn(seat).value);
    document.getElementById("likely-party")?.replaceChildren(
      ...seated.map((seat) => line(seat, nameOf(seat), pickIn(seat).dataset.name ?? fieldOf(seat, "name").value)),
      ...[...form.querySelectorAll(".walk-in")].map((row) => line(row, typed(row.id), typed(`${row.id}-name`))),
    );
  }

  // A fate belongs to the character that it was set for. When another is picked, the first moves
  // to a line of its own, with the field that the server would have drawn for it.
  function keepWithCharacter(seat, was, hasPlayed = fieldOf(seat, "fate").value !== "") {
    const [fate, out, level] = ["fate", "out", "level"].map((name) => fieldOf(seat, name));
    const name = `${seat.id}-${was.value}`;
    if (hasPlayed && was.dataset.name) {
      const line = document.getElementById("earlier-line").content.cloneNode(true);
      const select = Object.assign(fate.cloneNode(true), { name, id: name });
      select.add(new Option("Didn't play after all", "removed"));
      select.value = fate.value;
      Object.assign(line.querySelector("label"), { htmlFor: name, textContent: `Earlier: ${was.dataset.name}` }).after(select);
      Object.assign(line.querySelector("[type=checkbox]"), { name: `${name}-out`, checked: out.checked });
      if (level) Object.assign(line.querySelector("[type=hidden]"), { name: `${name}-level`, value: level.value });
      seat.querySelector(".if-new").before(line);
      seat.querySelector(".is-away").textContent = "Nobody else";
      was.disabled = true;
    }
    fate.value = "";
    if (level) level.value = "";
    // So does a tick, which comes back when its character is picked again.
    leftOut.set(was, out.checked);
    out.checked = leftOut.get(pickIn(seat)) ?? false;
    out.value = "on";
  }

  function followPick(seat) {
    if (picks.get(seat) !== pickIn(seat)) keepWithCharacter(seat, picks.get(seat));
    if (!selectIn(seat).value && fieldOf(seat, "also")) fieldOf(seat, "also").value = "";
    draw(seat);
    tally();
  }

  function choose(seat, pick) {
    const select = selectIn(seat);
    select.value = [...select.options].some(({ value, disabled }) => value === pick && !disabled) ? pick : "new";
    followPick(seat);
  }

  function add(seat) {
    say(`${nameOf(seat)} is ${selectIn(seat).value ? "already " : ""}on the list.`);
    if (!selectIn(seat).value) choose(seat, seat.dataset.likely);
    const wasTyping = who.value !== "";
    who.value = "";
    couldBe.replaceChildren();
    (wasTyping ? who : seat.querySelector("summary")).focus();
  }

  function takeOff(row) {
    if (row.matches(".walk-in")) {
      const name = form.querySelector(`[name="${row.id}"]`).value || "The new player";
      say(`${name} is off the list.`);
      row.remove();
      tally();
      return addTyped.focus();
    }
    row.dataset.likely = selectIn(row).value; // so that a slip is undone by one tap
    fieldOf(row, "fate").value = "";
    choose(row, "");
    say(row.hidden ? `${nameOf(row)} is off the list.` : `${nameOf(row)} plays nobody else.`);
    chipFor(row).closest("details")?.setAttribute("open", "");
    [chipFor(row), selectIn(row), addTyped].find((control) => !control.closest("[hidden]")).focus({ preventScroll: true });
  }

  function drawParties() {
    for (const party of form.querySelectorAll(".thread")) party.classList.toggle("is-unpicked", party.dataset.adventure !== adventure.value);
  }

  // The `displaced` field holds each row that a party changed, as `forms/party_choice.py` has it.
  // Those rows are put back first, unless they have been changed by hand since.
  function followAdventure() {
    const free = seats.filter((seat) => !earlierFates(seat).length && !fieldOf(seat, "fate").value);
    const before = new URLSearchParams(displaced.value);
    for (const seat of free.filter(({ id }) => before.has(id))) {
      const [was, became] = before.get(seat.id).split(":");
      if (selectIn(seat).value === became) choose(seat, was);
    }
    const chosen = adventure.selectedOptions[0].dataset;
    const party = adventure.value === adventure.dataset.first ? {} : JSON.parse(chosen.picks ?? "{}");
    const changes = new URLSearchParams();
    for (const seat of free.filter((seat) => seat.id in party && party[seat.id] !== selectIn(seat).value)) {
      changes.set(seat.id, `${selectIn(seat).value}:${party[seat.id]}`);
      choose(seat, party[seat.id]);
    }
    if (Object.keys(party).length) say(`The party of ${chosen.name} is on the list.`);
    else say(displaced.value ? "The list is back as it was." : "");
    displaced.value = changes;
    drawParties();
  }

  // The server has simplified the names, and says how it spells each unusual letter in them. What
  // is typed with any other such letter matches nothing here, and so is left to the server.
  const plain = (text) => [...text].map((sign) => spellings.plainer[sign] ?? sign.toLowerCase()).join("");
  const plainNames = new Map(seats.map((seat) => [seat, JSON.parse(seat.dataset.names)]));
  const typedName = () => who.value.trim().replace(/\s+/g, " ");
  const isBegun = (name) => ` ${name}`.includes(` ${plain(typedName())}`);
  const charactersOf = (seat) => [...selectIn(seat).querySelectorAll("[data-name]")].map(({ dataset }) => dataset.name);
  const matching = () => seats.filter((seat) => typedName() && plainNames.get(seat).some(isBegun));

  function suggest() {
    const buttons = matching().map((seat) => {
      const button = Object.assign(document.createElement("button"), { name: "add", value: seat.id });
      const note = selectIn(seat).value ? "already on the list" : charactersOf(seat).slice(0, 2).join(", ");
      button.append(`${nameOf(seat)} `, Object.assign(document.createElement("small"), { textContent: note }));
      return button;
    });
    couldBe.replaceChildren(...buttons.slice(0, 8));
    say("");
  }

  // The one player who fits best, as in `forms/names.py`. Any doubt is left to the server.
  function certainMatch() {
    const typed = typedName();
    const walkIns = [...form.querySelectorAll(".walk-in")].map(({ id }) => plain(form.querySelector(`[name="${id}"]`).value));
    if (!typed || [...spellings.unlisted, ...walkIns].includes(plain(typed))) return null;
    const ways = [
      (seat) => nameOf(seat).toLowerCase() === typed.toLowerCase(),
      (seat) => plainNames.get(seat)[0] === plain(typed),
      (seat) => isBegun(plainNames.get(seat)[0]),
    ];
    const best = ways.map((fits) => seats.filter(fits)).find((found) => found.length);
    return best?.length === 1 ? best[0] : null;
  }

  function addByName(seat) {
    const typed = typedName();
    const value = `${selectIn(seat).value ? "" : seat.id}:${typed}`;
    add(seat);
    Object.assign(newInstead, { value, hidden: false, textContent: `No, I mean a new player called ${typed}` });
    newInstead.scrollIntoView({ block: "nearest" });
  }

  listen(who, "input", suggest);
  listen(who, "keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    addTyped.click();
  });

  listen(form, "click", (event) => {
    const button = event.target.closest("button[name=add], button[name=remove]");
    if (!button) return;
    const row = button === addTyped ? certainMatch() : document.getElementById(button.value);
    if (!row && typedName()) return;
    event.preventDefault();
    if (button === addTyped) row ? addByName(row) : who.focus();
    else if (row) (button.name === "add" ? add : takeOff)(row);
  });

  listen(form, "change", ({ target }) => {
    const seat = target.closest(".seat");
    if (seat && target === selectIn(seat)) followPick(seat);
    else if (target.id === "which-adventure") followAdventure();
    else tally();
    if (seat?.hidden) addTyped.focus();
  });

  // A form that is put back after a failed save needs the lines and rows that were added to it.
  listen(form, "restoring", ({ detail: values }) => {
    displaced.value = values.get("displaced") ?? "";
    for (const seat of seats) {
      for (const option of selectIn(seat).querySelectorAll("[data-name]")) {
        const fate = values.get(`${seat.id}-${option.value}`);
        if (fate === null || fate === "removed") continue;
        fieldOf(seat, "fate").value = fate;
        if (option.selected) selectIn(seat).value = "";
        keepWithCharacter(seat, option, true);
      }
    }
    for (const [key, name] of values) {
      const hasSeatNow = seats.some((seat) => nameOf(seat) === name); // only the answer was lost
      if (!/^walk-in-\d+$/.test(key) || hasSeatNow) continue;
      const blank = document.getElementById("walk-in-row").innerHTML;
      document.getElementById("add-player").insertAdjacentHTML("beforebegin", blank.replaceAll("walk-in-blank", key));
    }
  });

  function drawAll() {
    seats.forEach(draw);
    drawParties();
    tally();
  }
  listen(form, "restored", drawAll);
  listen(window, "pageshow", drawAll);
}

// On Tonight the form comes and goes, and is drawn again in place.
(() => {
  const find = () => document.getElementById("session-form");
  let running = null, isOwnAnswer = false;

  function start() {
    running?.abort();
    running = new AbortController();
    if (find()) runLineup(find(), running.signal);
  }

  function showFocus() {
    const field = find()?.querySelector("[autofocus]");
    field?.focus({ preventScroll: true });
    field?.scrollIntoView({ block: "center" });
  }

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    isOwnAnswer = Boolean(detail.shouldSwap && find()?.contains(detail.requestConfig.elt));
    if (isOwnAnswer) find().removeAttribute("data-keep");
  });
  document.addEventListener("htmx:afterSwap", () => {
    if (isOwnAnswer || !find()?.hasAttribute("data-keep")) start();
    if (isOwnAnswer) showFocus();
    isOwnAnswer = false;
  });
  start();
  showFocus();
})();
