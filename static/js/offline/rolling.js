// Rolls with no server. It knows no rules: it adds a die to a bonus, and looks the rest up in what
// `rules.engine.offline` worked out beforehand. `die` is given a number of sides, and returns a face.
const offlineRolling = (() => {
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

  function fairDie(sides) {
    const usable = 2 ** 32 - (2 ** 32 % sides); // Any more would favour the low faces.
    const [number] = crypto.getRandomValues(new Uint32Array(1));
    return number < usable ? (number % sides) + 1 : fairDie(sides);
  }

  // A part is some dice, a plain number, or a sum in brackets, as in `rules.engine.dice.Part`.
  function rollPart({ count, sides, sign, keep, lowest, times = 1, divisor = 1, bracketed = [] }, die) {
    let amount = count;
    if (sides) {
      const faces = Array.from({ length: count }, () => die(sides));
      amount = sum(faces.sort((a, b) => (lowest ? a - b : b - a)).slice(0, keep || count));
    } else if (bracketed.length) {
      amount = sum(bracketed.map((part) => rollPart(part, die)));
    }
    return sign * Math.floor((amount * times) / divisor);
  }

  function rollDice({ parts, times = 1 }, die) {
    const faces = [];
    const noting = (sides) => faces[faces.push(die(sides)) - 1];
    return { total: times * sum(parts.map((part) => rollPart(part, noting))), faces };
  }

  // Returns the dice in a plain sum such as 2d6+1, and throws an error that can be shown otherwise.
  function readDice(text, most) {
    const typed = text.toLowerCase().replaceAll("−", "-").replace(/\s*([+-])\s*/g, "$1").trim();
    if (!/^\d{0,3}d\d{1,4}([+-](\d{0,3}d\d{1,4}|\d{1,6})){0,9}$/.test(typed)) {
      throw new Error("With no network, dice must be a plain sum, such as 2d6+1.");
    }
    const parts = [...typed.matchAll(/([+-]?)(\d*)(?:d(\d+))?/g)].filter(([found]) => found).map(([, sign, count, sides]) => (
      { sign: sign === "-" ? -1 : 1, count: Number(count || 1), sides: sides && Number(sides) }
    ));
    const dice = parts.filter(({ sides }) => sides !== undefined);
    if (dice.some(({ count, sides }) => count < 1 || sides < 2 || sides > most.sides) || sum(dice.map(({ count }) => count)) > most.dice) {
      throw new Error(`Roll from 1 to ${most.dice} dice, each with 2 to ${most.sides} sides.`);
    }
    return { text: typed, parts };
  }

  function bonusOf(form, { modifier = 0, defense = null }) {
    return form.bonus === null ? null : form.bonus + modifier + (form.versus ? (defense ?? 0) : 0);
  }

  function rollOnce(snapshot, form, bonus, table, die) {
    const face = bonus === null ? null : die(snapshot.die);
    const total = bonus === null ? null : face + bonus;
    const reached = snapshot.leastTotals.find(([, least]) => total >= least)?.[0] ?? "failure";
    const verdict = bonus === null ? "success" : reached;
    const ending = ((face === snapshot.misfire && table.misfires) || table.endings)[verdict];
    const rolled = ending.rollsDice ? rollDice(form.dice, die) : { faces: [] };
    const amount = ending.rollsDice ? Math.max(rolled.total + form.plus, snapshot.leastAmount) * form.times : 0;
    const text = (amount === 1 && ending.textForOne) || ending.text.replaceAll("{total}", amount);
    const { headline, news, state } = ending;
    return { headline, verdict, face, total, amount, text, news, state, otherFaces: rolled.faces };
  }

  // Returns a line for each attack that was made, and the record from which the server logs them.
  function rollAttempt(snapshot, key, options, die) {
    const form = snapshot.attempts[key][options.form];
    const bonus = bonusOf(form, options);
    const repeats = options.single ? 1 : form.repeats;
    const gun = options.gun ?? form.state;
    const lines = [];
    for (let table = form.states[gun]; lines.length < repeats && !table.blocked; table = form.states[lines.at(-1).state]) {
      lines.push(rollOnce(snapshot, form, bonus, table, die));
    }
    const record = {
      kind: "attempt",
      attempt: key,
      form: options.form,
      modifier: options.modifier ?? 0,
      defense: options.defense ?? null,
      bonus,
      plus: form.plus,
      repeats,
      gun,
      faces: lines.flatMap(({ face, otherFaces }) => (face === null ? otherFaces : [face, ...otherFaces])),
      amounts: lines.map(({ amount }) => amount),
    };
    return { lines, record };
  }

  return { fairDie, rollDice, readDice, bonusOf, rollAttempt };
})();
