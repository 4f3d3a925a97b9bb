// What the offline scripts share, whether they run on the site or in a downloaded sheet.

// Returns a new element. Its children are nodes or text, so nothing is ever read as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Returns the amounts after a change to one of them, which stops at nothing and at its most.
function afterChange(amounts, { kind, change }, most) {
  return { ...amounts, [kind]: Math.min(Math.max(amounts[kind] + change, 0), most[kind]) };
}

// Returns a change of hit points or credits in words, such as "lost 3 hit points".
function tellChange(kind, change) {
  const [down, up, unit] = kind === "credits" ? ["spent", "gained", "credit"] : ["lost", "healed", "hit point"];
  const size = Math.abs(change);
  return `${change < 0 ? down : up} ${size.toLocaleString("en")} ${unit}${size === 1 ? "" : "s"}`;
}
