// Keeps what was typed into a form until the server has saved it. Our pages are never cached, so
// browsers don't: after a dropped network or an expired form, Back would show an empty one.
(() => {
  const PREFIX = "unsent ";
  // A screen changes its own address.
  const here = () => PREFIX + location.pathname + location.search;
  let isLeaving = false;
  let sentForm = null;
  const fieldsOf = (form) => [...form.querySelectorAll("input[name], select[name], textarea[name]")];
  const isTick = (field) => field.type === "checkbox" || field.type === "radio";
  const isKept = (field) => !field.matches("[type=password], [type=file], [data-unkept], [name=csrfmiddlewaretoken]");
  const isShown = (field) => isKept(field) && field.type !== "hidden";
  const addressOf = (form) => new URL(form.getAttribute("action") ?? "", location).pathname;
  const formsFor = (address) =>
    [...document.querySelectorAll("main form:has([name=key]):not([data-draft])")].filter((form) => addressOf(form) === address);

  function valueAsDrawn(field) {
    if (isTick(field)) return field.defaultChecked;
    if (!field.matches("select")) return field.defaultValue;
    return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value;
  }
  const isChanged = (field) => (isTick(field) ? field.checked : field.value) !== valueAsDrawn(field);
  // The server marks a form that it has drawn again with values that it didn't save.
  const isRedrawn = (form) => form.querySelector("[data-unsaved]") !== null;
  const isUnsaved = (form) => isRedrawn(form) || fieldsOf(form).filter(isShown).some(isChanged);

  // Storage may be full or switched off, and everything else must still work.
  function withStorage(use) {
    try {
      return use(sessionStorage);
    } catch {
      return null;
    }
  }

  function keep(form) {
    const address = addressOf(form);
    const place = formsFor(address).indexOf(form);
    if (place < 0 || !fieldsOf(form).some(isShown) || !isUnsaved(form)) return;
    const sent = fieldsOf(form).filter((field) => isKept(field) && (field.checked || !isTick(field)));
    const values = sent.map((field) => [field.name, field.value]);
    // The other fields are left to the server, since someone else may change them meanwhile.
    const own = fieldsOf(form).filter((field) => isShown(field) && (isRedrawn(form) || isChanged(field)));
    const names = own.map((field) => field.name);
    withStorage((storage) => storage.setItem(here(), JSON.stringify({ address, place, values, names })));
  }

  function forget(isDone) {
    withStorage((storage) => {
      for (const [name, kept] of Object.entries(storage)) {
        if (name.startsWith(PREFIX) && isDone(name, JSON.parse(kept))) storage.removeItem(name);
      }
    });
  }

  function restore() {
    const kept = withStorage((storage) => JSON.parse(storage.getItem(here())));
    const form = kept && formsFor(kept.address)[kept.place];
    if (!form || isRedrawn(form) || !fieldsOf(form).some(isShown)) return;
    const values = new URLSearchParams(kept.values);
    form.dispatchEvent(new CustomEvent("restoring", { detail: values }));
    for (const field of fieldsOf(form).filter(({ name }) => kept.names.includes(name))) {
      if (isTick(field)) field.checked = values.getAll(field.name).includes(field.value);
      else field.value = values.get(field.name);
    }
    forget((name) => name === here());
    const changed = fieldsOf(form).filter(isShown).filter(isChanged);
    if (!changed.length) return; // it was saved after all, and only the answer was lost
    // With its old key and version, a second send has no second effect and tramples nobody's edit.
    for (const field of form.querySelectorAll("[name=key], [name=seen]")) field.value = values.get(field.name) ?? field.value;
    for (const field of changed) {
      field.closest("details")?.setAttribute("open", "");
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    form.dispatchEvent(new CustomEvent("restored"));
    form.prepend(noticeOfRestoring());
  }

  function noticeOfRestoring() {
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const discard = make("button", { type: "button", className: "quiet", textContent: "Discard it" });
    discard.addEventListener("click", () => {
      isLeaving = true;
      location.reload();
    });
    const notice = make("div", { className: "notice prompt", role: "status" });
    notice.append(make("p", { textContent: "Here again is what you had entered. It may not have been saved." }), discard);
    return notice;
  }

  // A double click sends a plain form once.
  document.addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
    if (isLeaving) return event.preventDefault();
    isLeaving = true;
    setTimeout(() => (isLeaving = false), 3000);
    sentForm = event.target;
    if (sentForm.matches("[data-signs-out]")) forget(() => true);
    else keep(sentForm);
  });

  // htmx leaves a failed form as it is, unless the answer is to sign in first.
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    const form = detail.elt.closest("form");
    if (form && detail.xhr.getResponseHeader("X-Sign-In")) keep(form);
  });

  const guarded = () => [...document.querySelectorAll("form[data-guard]")].filter(isUnsaved);
  addEventListener("beforeunload", (event) => {
    if (!isLeaving && guarded().length) event.preventDefault();
  });
  // Phones leave without asking.
  addEventListener("pagehide", () => {
    if (!isLeaving && !sentForm) guarded().forEach(keep);
  });

  // The server names the address that it has just saved to, in a cookie.
  const saved = document.cookie.match(/(?:^|; )starlite_saved=([^;]+)/)?.[1];
  if (saved) {
    document.cookie = "starlite_saved=; path=/; max-age=0";
    forget((_, kept) => kept.address === decodeURIComponent(saved));
  }

  // On a slow line, people start on a form before this script arrives.
  for (const field of [...document.querySelectorAll("main :is(input, select, textarea)")].filter(isChanged)) {
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  document.addEventListener("DOMContentLoaded", restore);
})();
