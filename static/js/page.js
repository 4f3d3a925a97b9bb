// Small comforts on every page. Everything works without them.
(() => {
  const toasts = document.getElementById("toasts");

  function toast(text, kind) {
    const line = Object.assign(document.createElement("p"), { textContent: text });
    line.className = `notice ${kind}`;
    toasts.replaceChildren(line);
  }

  document.cookie = `tz=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

  // A swap never takes away an open menu, half-typed text or another form's error message.
  const typedIn = new Set();
  let sender = null, swapTarget = null;
  // A live update would move this form on to the next actor, or clear its dice.
  let awaitingResend = null;
  document.addEventListener("input", ({ target }) => typedIn.add(target));
  Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name, element, change) => {
    if (name === "open") return change !== "remove";
    if (!["value", "checked", "selected"].includes(name)) return true;
    const field = element.closest("select") ?? element;
    return ![...typedIn].some((typed) => typed.form === field.form && typed.name === field.name);
  };
  // Where a form also lists actions, those and their odds must stay current.
  const refused = "form:has(.errorlist):not(:has(.actions)), form:has(.actions) :is(details, #roll-options):has(.errorlist)";
  Idiomorph.defaults.callbacks.beforeNodeMorphed = (old, fresh) =>
    old !== awaitingResend &&
    !(old.matches?.("[data-keep]") && old !== swapTarget) &&
    !(old.matches?.(refused) && old.closest("form") !== sender && old.action === fresh.action);

  // What was sent is the server's to redraw. What is typed after that stays the user's.
  const sent = new WeakMap();
  const stateOf = (field) => `${field.checked} ${field.value}`;
  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    const form = detail.elt.closest("form");
    const fields = [...typedIn].filter((field) => form && field.form === form);
    sent.set(detail.xhr, fields.map((field) => [field, stateOf(field)]));
  });

  let aroundFocus = [];
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (!detail.shouldSwap) return;
    sender = detail.requestConfig.elt.closest("form");
    swapTarget = detail.target;
    const submitted = detail.requestConfig.triggeringEvent?.type === "submit";
    for (const [field, state] of sent.get(detail.xhr) ?? []) {
      const isText = field.matches("[type=text], [type=search], [type=number]");
      const stillTyping = isText && !submitted && field === document.activeElement;
      if (stateOf(field) === state && !stillTyping) typedIn.delete(field);
    }
    detail.requestConfig.elt.closest(".menu, .closes")?.removeAttribute("open");
    aroundFocus = [];
    for (let node = document.activeElement; node; node = node.parentElement) aroundFocus.push(node);
  });

  // The answer to a first click can arrive, with a new one-use key, before the second.
  document.addEventListener("click", (event) => {
    if (event.detail < 2 || !event.target.closest("button") || event.target.closest("[data-repeat]")) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  // If the focused control has gone, focus stays as near to it as it can.
  document.addEventListener("htmx:afterSettle", () => {
    const nearest = aroundFocus.find((node) => node.isConnected);
    if (document.activeElement === document.body && nearest?.closest("main")) {
      if (nearest.tabIndex < 0) nearest.tabIndex = -1;
      nearest.focus({ preventScroll: true });
    }
  });

  // A request with no answer may have been saved all the same. Sent again, it must be the same
  // request with the same one-use key, or it would count twice.
  const unansweredKeys = new Map();
  const nameOf = ({ path, elt }) => `${path} ${elt.closest("form")?.id}`;
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (unansweredKeys.has(nameOf(detail))) detail.parameters.key = unansweredKeys.get(nameOf(detail));
  });
  document.addEventListener("htmx:beforeSend", ({ detail: { requestConfig, xhr } }) => {
    const { key } = requestConfig.parameters;
    const name = nameOf(requestConfig);
    if (!key) return;
    awaitingResend = null;
    // Changing an option sends the form too, but says nothing of a roll whose answer was lost.
    if (!["submit", "click"].includes(requestConfig.triggeringEvent?.type)) return;
    xhr.addEventListener("loadend", () => {
      // Once any tap has been answered the player has moved on, and the next one is meant afresh.
      if (xhr.status > 0 && xhr.status < 500) return unansweredKeys.clear();
      unansweredKeys.set(name, key);
      awaitingResend = requestConfig.elt.closest("form");
    });
  });

  // htmx says nothing when a request fails.
  for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(failure, ({ detail: { elt, xhr } }) => {
      if (elt.id === "live") return;
      let text = elt.dataset.ifSilent ?? "The server didn't answer, so that may not have been saved. Send it again: it will count only once.";
      if (xhr.status === 404) text = "That is no longer there, or no longer yours to change. Reload the page.";
      else if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) text = xhr.responseText;
      toast(text, "error");
    });
  }

  document.addEventListener("click", async ({ target }) => {
    if (toasts.contains(target)) {
      toasts.replaceChildren();
      awaitingResend = null;
    }
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target) && !target.matches("a");
    const source = document.getElementById(target.dataset.copy);
    if (source) {
      source.select();
      // The clipboard API needs https, which a table's own network doesn't have.
      const copied = await navigator.clipboard?.writeText(source.value).then(() => true, () => false);
      if (copied || document.execCommand("copy")) toast("Copied.", "success");
    }
  });

  document.addEventListener("keydown", ({ key }) => {
    const menu = document.querySelector(".menu[open]");
    if (key !== "Escape") return;
    toasts.replaceChildren();
    menu?.removeAttribute("open");
    menu?.querySelector("summary").focus();
  });

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-show-password]")) return;
    for (const field of target.form.querySelectorAll("[name*=password]")) {
      field.type = target.checked ? "text" : "password";
    }
  });

  // "In secret" is one switch, however often a page shows it.
  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-secret]")) return;
    for (const box of document.querySelectorAll("[data-secret]")) {
      box.checked = target.checked;
      typedIn.add(box);
    }
  });

  // The server learns the time zone from the cookie, which a first visit doesn't have yet.
  const when = { weekday: "long", day: "numeric", month: "long", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  htmx.onLoad(() => {
    for (const time of document.querySelectorAll("time[datetime]")) {
      time.textContent = new Date(time.dateTime).toLocaleString(undefined, when);
    }
  });

  // On a long form, take the reader to what needs mending.
  document.querySelector(".errorlist")?.scrollIntoView({ block: "center" });
})();
