// Saves a referee's private notes as they are typed. Until the server has them they are also kept
// on this device. The box is never written to while it has the focus.
(() => {
  const PAUSE_MS = 1000;
  const BETWEEN_SAVES_MS = 5000; // a table's guests share one allowance of writes
  const ANSWER_MS = 15000;
  const LONGEST_WAIT_MS = 30000;
  const MOST_VERSIONS = 20;
  const KEEPALIVE_BYTES = 60000; // browsers refuse to send more from a page that is closing
  const pads = new WeakMap();

  // This is CRC-32, as in `queries/scratchpad.py`.
  function checksum(text) {
    let crc = ~0;
    for (const byte of new TextEncoder().encode(text)) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return String(~crc >>> 0);
  }

  // Storage may be full or switched off, and saving must still work.
  function withStorage(use) {
    try {
      return use(localStorage) ?? true;
    } catch {
      return false;
    }
  }

  function joined(text, more) {
    const known = new Set(text.split("\n"));
    const lacking = more.split("\n").filter((line) => line.trim() && !known.has(line));
    if (!lacking.length) return text;
    return text + (text && !text.endsWith("\n") ? "\n" : "") + lacking.join("\n");
  }

  class Pad {
    constructor(form) {
      this.form = form;
      this.box = form.elements.text;
      this.panel = form.closest("[data-panel]");
      this.prefix = `scratchpad ${this.panel.dataset.seat} `;
      this.key = this.prefix + Math.random(); // each tab has a draft of its own
      this.saved = this.panel.dataset.text;
      this.revision = Number(this.panel.dataset.seen);
      // The versions that the text grew from. One whose answer was lost may be the stored one.
      this.seen = [form.elements.seen.value];
      this.added = ""; // another device's lines, which wait for the box to be left
      this.sending = 0;
      this.sendCount = 0;
      this.lastSent = 0;
      this.failures = 0;

      form.querySelector("button").remove();
      this.box.addEventListener("input", () => this.typed());
      this.box.addEventListener("blur", () => this.left());
      this.restore();
      // On a slow line, people start typing before this script arrives.
      if (this.isUnsaved) this.typed();
    }

    get text() {
      return joined(this.box.value, this.added);
    }

    // After a send with no answer, even the text that was last saved may not be the stored one.
    get isUnsaved() {
      return this.text !== this.saved || this.seen.length > 1;
    }

    get isInUse() {
      return document.activeElement === this.box && document.hasFocus();
    }

    say(words, isTrouble = false) {
      const state = this.form.querySelector("#scratchpad-state");
      // Screen readers announce trouble, and are spared every "Saved".
      state.setAttribute("aria-live", isTrouble ? "polite" : "off");
      state.classList.toggle("is-trouble", isTrouble);
      if (state.textContent !== words) state.textContent = words;
    }

    // Returns whether the device took it.
    keep() {
      const draft = JSON.stringify({ text: this.text, seen: this.seen });
      return withStorage((storage) => (this.isUnsaved ? storage.setItem(this.key, draft) : storage.removeItem(this.key)));
    }

    restore() {
      withStorage((storage) => {
        const keys = Object.keys(storage).filter((key) => key.startsWith(this.prefix));
        const drafts = keys.map((key) => JSON.parse(storage.getItem(key))).filter(({ text }) => text !== this.saved);
        if (drafts.length) {
          const typedEarly = this.box.value === this.saved ? [] : [this.box.value];
          this.box.value = [...drafts.map(({ text }) => text), ...typedEarly].reduce(joined);
          this.seen = drafts[0].seen;
        }
        if (this.keep()) keys.forEach((key) => storage.removeItem(key));
      });
    }

    typed() {
      this.keep();
      if (!this.failures) this.say("");
      this.saveIn(Math.max(PAUSE_MS, this.lastSent + BETWEEN_SAVES_MS - Date.now()));
    }

    left() {
      this.save();
      this.catchUp();
    }

    saveIn(milliseconds) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.save(), milliseconds);
    }

    // Saves take turns, unless the page is going away and can't wait.
    async save({ isLeaving = false } = {}) {
      const { text } = this;
      if (!this.isUnsaved || (this.sending && (!isLeaving || text === this.sentText))) return;
      clearTimeout(this.timer);
      const csrfmiddlewaretoken = this.form.elements.csrfmiddlewaretoken.value;
      const body = new URLSearchParams({ csrfmiddlewaretoken, text, seen: this.seen.join(" ") });
      const [lastAnswered, ...unanswered] = this.seen;
      this.seen = [lastAnswered, ...[...new Set([...unanswered, checksum(text)])].slice(-MOST_VERSIONS)];
      this.keep();
      this.sentText = text;
      this.lastSent = Date.now();
      const number = ++this.sendCount;
      this.sending += 1;
      const answer = await this.send(body);
      this.sending -= 1;
      if (number !== this.sendCount) return; // a later send speaks for both
      if (answer.seen) this.wasSaved(text, answer);
      else this.failed(answer);
    }

    async send(body) {
      try {
        const response = await fetch(this.form.action, {
          method: "POST",
          body,
          headers: { Accept: "application/json" },
          keepalive: body.toString().length < KEEPALIVE_BYTES,
          signal: AbortSignal.timeout?.(ANSWER_MS),
        });
        if (response.ok || response.status === 422) return await response.json();
        return [403, 404].includes(response.status) ? { refusal: "Reload the page, or sign in again." } : {};
      } catch {
        return {};
      }
    }

    wasSaved(text, { seen, revision, added }) {
      this.saved = text + added;
      this.seen = [seen];
      this.revision = revision;
      this.added = joined(this.added, added);
      this.failures = 0;
      if (this.isUnsaved) return this.typed();
      this.keep();
      this.say(added ? "Saved, with lines from your other device" : "Saved");
      this.catchUp();
    }

    failed({ refusal }) {
      this.failures += 1;
      const where = this.keep() ? "Kept on this device" : "Keep this page open";
      this.say(refusal ? `Not saved. ${refusal} ${where}.` : `Not saved yet. ${where} until the server answers.`, true);
      if (!refusal) this.saveIn(Math.min(PAUSE_MS * 2 ** this.failures, LONGEST_WAIT_MS));
      else if (this.text !== this.sentText) this.typed();
    }

    // Shows what another device has written, once that disturbs nothing.
    catchUp() {
      if (this.isInUse) return;
      if (this.added) [this.box.value, this.added] = [this.text, ""];
      const { text, seen } = this.panel.dataset;
      if (this.isUnsaved || Number(seen) <= this.revision) return;
      if (text !== this.box.value) this.box.value = text;
      this.saved = text;
      this.seen = [checksum(text)];
      this.revision = Number(seen);
    }
  }

  // The panel can come and go with a live change, as when someone is made a referee.
  function pad() {
    const form = document.getElementById("scratchpad-form");
    if (form && !pads.has(form)) pads.set(form, new Pad(form));
    return pads.get(form);
  }

  pad();
  document.addEventListener("htmx:afterSettle", () => pad()?.catchUp());
  document.addEventListener("visibilitychange", () => pad()?.save({ isLeaving: document.hidden }));
  addEventListener("pagehide", () => pad()?.save({ isLeaving: true }));
  addEventListener("online", () => pad()?.save());
})();
