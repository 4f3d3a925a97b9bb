// Works the buttons of a sheet that has no server behind it. `ledger` has `add(change)`, which may
// throw an error to show, and `amountsOf(snapshot)`. Returns a function that draws the sheet again.
function runOfflineSheet(sheet, resultPlace, ledger) {
  const snapshot = JSON.parse(sheet.querySelector("script[type='application/json']").textContent);
  const optionsForm = sheet.querySelector("[data-options]");
  const trueMinus = (number) => String(number).replace("-", "−");
  const signed = (number) => (number < 0 ? trueMinus(number) : `+${number}`);
  const guns = {}; // the state that each attempt's gun has come to on this page

  function typedNumber(name, label) {
    const text = optionsForm.elements[name].value.trim().replace("−", "-");
    if (!text) return undefined;
    const most = snapshot.most.modifier;
    if (!/^[+-]?\d+$/.test(text) || Math.abs(text) > most) throw new Error(`${label} must be a whole number from −${most} to ${most}.`);
    return Number(text);
  }

  function optionsFor({ dataset }) {
    const forms = snapshot.attempts[dataset.attempt];
    const usual = optionsForm.elements.surprise.checked && forms.surprise ? "surprise" : "plain";
    return {
      form: "prepared" in dataset ? "prepared" : usual,
      modifier: typedNumber("modifier", "The modifier"),
      defense: typedNumber("defense", "The target's Def"),
      single: optionsForm.elements.single.checked,
      gun: guns[dataset.attempt] ?? forms.plain.state,
    };
  }

  function captionOf(button) {
    const options = optionsFor(button);
    const form = snapshot.attempts[button.dataset.attempt][options.form];
    const bonus = offlineRolling.bonusOf(form, options);
    return form.states[options.gun].remedy ?? (bonus === null ? "Use" : `Roll ${signed(bonus)}`);
  }

  function draw() {
    const amounts = ledger.amountsOf(snapshot);
    for (const place of sheet.querySelectorAll("[data-shows]")) {
      place.textContent = amounts[place.dataset.shows].toLocaleString("en") + (place.dataset.after ?? "");
    }
    sheet.querySelector("progress").value = amounts["hit-points"];
    sheet.querySelector(".meter").classList.toggle("low", 2 * amounts["hit-points"] <= snapshot.most["hit-points"]);
    sheet.querySelector("[data-when-down]").hidden = amounts["hit-points"] > 0;
    try {
      for (const caption of sheet.querySelectorAll("[data-caption]")) caption.textContent = captionOf(caption.closest("button"));
    } catch {
      // An option is half typed. If it is still wrong when a button is tapped, that will say so.
    }
  }

  function show(kind, ...content) {
    const close = element("button", { type: "button", className: "quiet", ariaLabel: "Put this away", onclick: () => resultPlace.replaceChildren() }, "×");
    resultPlace.replaceChildren(element("div", { className: `result ${kind}` }, element("div", {}, ...content), close));
  }

  function resultLine({ verdict = "", badge, isDie, headline, outcome, working }) {
    const number = element("span", { className: isDie ? "number rolled-face" : "number" }, badge);
    const words = [element("strong", {}, headline), outcome && element("span", {}, outcome), working && element("small", {}, working)];
    const halves = [element("span", { className: "badge" }, number), element("span", { className: "told" }, ...words)];
    return element("p", { className: `offline-line ${verdict}` }, ...halves);
  }

  function showRoll(lines) {
    const time = new Date().toLocaleTimeString(undefined, { hour: "numeric", minute: "2-digit", second: "2-digit" });
    show("is-roll", ...lines.map(resultLine), element("small", {}, `Rolled offline at ${time}. Tell your referee.`));
  }

  const showNews = (text) => show("is-news", element("p", {}, text));
  const keep = (change) => ledger.add({ character: snapshot.character, name: snapshot.name, ...change });

  function inWords({ headline, verdict, face, total, text, news, otherFaces }) {
    const sum = face !== null && `${face} ${signed(total - face).replace(/^./, "$& ")} = ${trueMinus(total)}`;
    const dice = otherFaces.length > 0 && `dice ${otherFaces.join(", ")}`;
    const outcome = [text, news].filter(Boolean).join(". ");
    return { verdict, badge: String(face ?? "✓"), isDie: face !== null, headline, outcome, working: [sum, dice].filter(Boolean).join(" · ") };
  }

  function inBrief({ headline, total, amount, text }) {
    const facts = [total !== null && `total ${trueMinus(total)}`, amount > 0 && text].filter(Boolean);
    return facts.length ? `${headline} (${facts.join(", ")})` : headline;
  }

  function attempt(button) {
    const key = button.dataset.attempt;
    const options = optionsFor(button);
    const form = snapshot.attempts[key][options.form];
    const { mended } = form.states[options.gun];
    if (mended !== undefined) {
      guns[key] = mended;
      return showNews(`${form.name} is ready again.`);
    }
    const { lines, record } = offlineRolling.rollAttempt(snapshot, key, options, offlineRolling.fairDie);
    keep({ ...record, told: lines.map(inBrief).join("; ") });
    guns[key] = lines.at(-1).state;
    optionsForm.elements.surprise.checked = false; // Surprise lasts for one roll.
    showRoll(lines.map(inWords));
  }

  function rollTray(text) {
    const dice = offlineRolling.readDice(text, snapshot.most);
    const { total, faces } = offlineRolling.rollDice(dice, offlineRolling.fairDie);
    keep({ kind: "dice", dice: dice.text, faces, told: `${dice.text} came to ${trueMinus(total)}` });
    showRoll([{ badge: trueMinus(total), headline: dice.text, working: `dice ${faces.join(", ")}` }]);
  }

  function changeAmount(kind, change) {
    const most = snapshot.most[kind];
    const now = ledger.amountsOf(snapshot)[kind];
    if (kind === "credits" && now + change < 0) throw new Error(`${snapshot.name} has only ${now.toLocaleString("en")} credits.`);
    if (kind === "credits" && now + change > most) throw new Error(`A character can hold at most ${most.toLocaleString("en")} credits.`);
    keep({ kind, change, told: tellChange(kind, change) });
    if (now + change < 0) showNews("Hit points can't go below 0.");
    else if (now + change > most) showNews(`Hit points can't go above the maximum of ${most}.`);
    else resultPlace.querySelector(":is(.is-error, .is-news)")?.remove();
  }

  function submit(form, submitter) {
    if ("tray" in form.dataset) return rollTray(submitter?.value || form.elements.dice.value);
    if (!form.dataset.changes) return;
    const amount = Number(form.elements.amount.value);
    if (!Number.isInteger(amount) || amount < 1 || amount > snapshot.most.credits) throw new Error("Type the amount as a whole number, such as 3.");
    changeAmount(form.dataset.changes, amount * submitter.value);
    form.reset();
  }

  // A failure takes the last result's place, so that an old result can't pass for a new one.
  function act(action) {
    try {
      action();
    } catch (error) {
      show("is-error", element("p", {}, error.message));
    }
    draw();
  }

  sheet.addEventListener("click", ({ target, detail: clicks }) => {
    const button = target.closest("button");
    if (button?.dataset.step) act(() => changeAmount("hit-points", Number(button.dataset.step)));
    else if (button?.dataset.attempt && clicks < 2) act(() => attempt(button));
  });
  sheet.addEventListener("submit", (event) => {
    event.preventDefault();
    act(() => submit(event.target, event.submitter));
  });
  optionsForm.addEventListener("input", draw);

  const every = Object.values(snapshot.attempts);
  optionsForm.querySelector("[data-needs=surprise]").hidden = !every.some((forms) => forms.surprise);
  optionsForm.querySelector("[data-needs=repeats]").hidden = !every.some((forms) => forms.plain.repeats > 1);
  draw();
  return draw;
}
