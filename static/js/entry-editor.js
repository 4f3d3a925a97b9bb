// Helps to write a journal entry: suggests links, uploads pictures and marks secret passages.
(() => {
  const form = document.getElementById("entry-form");
  const text = form.elements.body;
  const file = form.elements.picture;
  const list = document.getElementById("link-suggestions");
  const status = document.getElementById("editor-status");
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const PAUSE_MS = 120;

  // `execCommand` keeps the browser's own undo, which setting the value would lose.
  function replace(start, end, words) {
    text.focus();
    text.setSelectionRange(start, end);
    if (document.execCommand("insertText", false, words)) return;
    text.setRangeText(words, start, end, "end");
    text.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // Returns where the lines begin, once they stand on lines of their own.
  function putLines(start, end, lines) {
    const before = start && text.value[start - 1] !== "\n" ? "\n" : "";
    replace(start, end, before + lines + (text.value[end] === "\n" ? "" : "\n"));
    return start + before.length;
  }

  // Links

  let suggestions = [], picked = 0, timer, latestRequest = 0;
  const typedName = () => /\[\[([^\[\]|\n]{0,100})$/.exec(text.value.slice(0, text.selectionStart))?.[1];

  function close() {
    clearTimeout(timer);
    latestRequest += 1;
    list.hidden = true;
    text.removeAttribute("aria-activedescendant");
  }

  function highlight(place) {
    picked = (place + suggestions.length) % suggestions.length;
    [...list.children].forEach((option, each) => option.setAttribute("aria-selected", each === picked));
    text.setAttribute("aria-activedescendant", list.children[picked].id);
  }

  // Returns how far down the text box the foot of the caret's line is.
  function belowCaret() {
    const copy = make("div", { className: "caret-finder", textContent: text.value.slice(0, text.selectionStart) });
    const { font, padding, paddingBottom } = getComputedStyle(text);
    Object.assign(copy.style, { font, padding, width: `${text.clientWidth}px` });
    list.after(copy);
    const height = copy.offsetHeight - parseFloat(paddingBottom);
    copy.remove();
    return Math.min(height - text.scrollTop, text.offsetHeight);
  }

  function option({ name, kind, is_secret }, place) {
    const row = make("li", { id: `link-suggestion-${place}` });
    row.setAttribute("role", "option");
    row.append(make("span", { textContent: name }), make("small", { textContent: is_secret ? `${kind}, referees only` : kind }));
    row.addEventListener("click", () => accept(place));
    return row;
  }

  async function suggest(name) {
    const request = ++latestRequest;
    const answer = await fetch(`${form.dataset.suggestions}&q=${encodeURIComponent(name)}`).then((response) => response.json()).catch(() => ({}));
    if (request !== latestRequest) return;
    suggestions = answer.suggestions ?? [];
    if (!suggestions.length) return close();
    list.replaceChildren(...suggestions.map(option));
    list.style.top = `${text.offsetTop + belowCaret() + 4}px`;
    list.hidden = false;
    highlight(0);
  }

  function accept(place) {
    const name = typedName();
    const caret = text.selectionStart;
    const rest = /^[^\[\]|\n]*\]\]/.exec(text.value.slice(caret))?.[0] ?? "";
    if (name !== undefined) replace(caret - name.length - 2, caret + rest.length, suggestions[place].mark);
    close();
  }

  text.setAttribute("aria-autocomplete", "list");
  text.setAttribute("aria-controls", list.id);
  text.addEventListener("input", () => {
    const name = typedName();
    if (name === undefined) return close();
    clearTimeout(timer);
    timer = setTimeout(suggest, PAUSE_MS, name);
  });
  text.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) return close();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) highlight(picked + step);
    else if (["Enter", "Tab"].includes(event.key)) accept(picked);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  text.addEventListener("blur", close);
  text.addEventListener("click", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The text keeps the focus.

  const selected = () => text.value.slice(text.selectionStart, text.selectionEnd);
  document.getElementById("add-link").addEventListener("click", () => {
    replace(text.selectionStart, text.selectionEnd, `[[${selected()}`);
  });

  // Secret passages

  document.getElementById("add-secret")?.addEventListener("click", () => {
    const opening = `:::secret\n${selected()}`;
    const caret = putLines(text.selectionStart, text.selectionEnd, `${opening}\n:::`) + opening.length;
    text.setSelectionRange(caret, caret);
  });

  // Pictures

  let uploading = 0;
  function say(words, isError = false) {
    status.textContent = words;
    status.classList.toggle("harm", isError);
  }

  async function upload(picture) {
    const body = new FormData();
    body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    body.append("key", form.elements.key.value + picture.lastModified);
    body.append("picture", picture);
    uploading += 1;
    say("Uploading the picture…");
    let answer = { error: "The server didn't answer. Choose the picture again." };
    try {
      const response = await fetch(form.dataset.uploads, { method: "POST", body, headers: { Accept: "application/json" } });
      const isPlain = response.headers.get("Content-Type").startsWith("text/plain");
      answer = isPlain ? { error: await response.text() } : await response.json();
    } catch {
      // The first answer stands.
    }
    uploading -= 1;
    if (answer.error) return say(answer.error, true);
    const caption = putLines(text.selectionEnd, text.selectionEnd, answer.mark) + "![".length;
    text.setSelectionRange(caption, caption);
    say("The picture is in. Type a caption between its square brackets, if you like.");
  }

  // The plain field and its button are for browsers without scripts.
  document.getElementById("entry-upload").hidden = !file.hasAttribute("aria-invalid");
  document.getElementById("keep-writing").remove();
  text.setSelectionRange(text.value.length, text.value.length);
  document.getElementById("add-picture").addEventListener("click", () => file.click());
  file.addEventListener("change", () => {
    const [picture] = file.files;
    if (picture) upload(picture);
    file.value = "";
  });
  text.addEventListener("paste", (event) => {
    const [picture] = event.clipboardData.files;
    if (!picture || event.clipboardData.getData("text/plain")) return;
    event.preventDefault();
    upload(picture);
  });
  form.addEventListener("submit", (event) => {
    if (!uploading) return;
    event.preventDefault();
    say("The picture is still on its way. Save again when it is in.", true);
  });
})();
