// The changes that wait on this device until the server has them. Each is stored by itself, so two
// tabs can't write over each other's. They outlive upgrades, so their shape only ever grows.
const offlineQueue = (() => {
  const MOST_WAITING = 1000;
  const PREFIX = "starlite ";
  const CHANGE = `${PREFIX}change `;
  const AMOUNTS = `${PREFIX}amounts `;
  const announce = () => document.dispatchEvent(new Event("queuechanged"));

  // A browser may have storage switched off, and then nothing is waiting in it.
  function namesFrom(prefix) {
    try {
      return Object.keys(localStorage).filter((name) => name.startsWith(prefix));
    } catch {
      return [];
    }
  }

  const read = (name) => JSON.parse(localStorage.getItem(name));
  const write = (change) => localStorage.setItem(CHANGE + change.key, JSON.stringify(change));
  const all = () => namesFrom(CHANGE).map(read).filter(Boolean).sort((a, b) => a.order - b.order);
  const waiting = () => all().filter((change) => !change.refusal);

  // Throws an error that can be shown, if the change can't be kept.
  function add(change) {
    const earlier = all();
    if (earlier.length >= MOST_WAITING) {
      throw new Error(`At most ${MOST_WAITING.toLocaleString("en")} changes can wait. Connect to send them first.`);
    }
    const order = (earlier.at(-1)?.order ?? 0) + 1;
    try {
      write({ ...change, key: crypto.randomUUID(), order, made: new Date().toISOString() });
    } catch {
      throw new Error("This device has no room to keep that, so nothing was changed.");
    }
    announce();
    document.dispatchEvent(new Event("queued"));
  }

  // Takes the server's answer: for each change, the reason it was refused or nothing.
  function settle(changes, refusals) {
    changes.forEach((change, place) => {
      if (refusals[place]) write({ ...change, refusal: refusals[place] });
      else localStorage.removeItem(CHANGE + change.key);
    });
    announce();
  }

  function retry(change) {
    write({ ...change, refusal: "" });
    announce();
    document.dispatchEvent(new Event("queued"));
  }

  // Notes a character's hit points and credits as the server last told them. A page may show only one.
  function noteAmounts(character, amounts) {
    localStorage.setItem(AMOUNTS + character, JSON.stringify({ ...read(AMOUNTS + character), ...amounts }));
  }

  function forgetAmountsExcept(characters) {
    for (const name of namesFrom(AMOUNTS)) {
      if (!characters.includes(name.slice(AMOUNTS.length))) localStorage.removeItem(name);
    }
  }

  // Returns what a sheet should show: the server's last word, and then whatever is waiting.
  function amountsOf({ character, amounts, most }) {
    const changes = waiting().filter((each) => each.character === character && each.change);
    return changes.reduce((now, each) => afterChange(now, each, most), { ...amounts, ...read(AMOUNTS + character) });
  }

  function forgetEverything() {
    namesFrom(PREFIX).forEach((name) => localStorage.removeItem(name));
    announce();
  }

  addEventListener("storage", announce);
  const dismiss = (change) => settle([change], []);
  return { all, waiting, add, settle, retry, dismiss, noteAmounts, forgetAmountsExcept, amountsOf, forgetEverything };
})();
