// Draws the lists of matches, steps, near misses and faults.

const PAGE_LENGTH = 500;

// element is the one way that text gets into the page, and it never parses any as HTML.
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

export function shorten(text, most = 80) {
  return text.length > most ? text.slice(0, most).toWellFormed() + "…" : text;
}

// fill draws a page of items, and a button for the next.
export function fill(pane, items, draw, ifEmpty) {
  const append = (from) => {
    const left = items.length - from - PAGE_LENGTH;
    pane.append(...items.slice(from, from + PAGE_LENGTH).map(draw));
    if (left <= 0) return;
    const more = button("more", () => {
      append(from + PAGE_LENGTH);
      more.nextElementSibling.focus({ preventScroll: true });
      more.remove();
    }, left > PAGE_LENGTH ? `Show ${PAGE_LENGTH} more of ${left}` : `Show the last ${left}`);
    pane.append(more);
  };
  pane.replaceChildren();
  append(0);
  if (items.length === 0 && ifEmpty) pane.append(element("div", "hint", ifEmpty));
  return pane;
}

export function fillPatch(pane, patch, ifEmpty) {
  const styles = { "+": "added", "-": "removed", "@": "where", "\\": "where" };
  return fill(pane, patch.split("\n").slice(0, -1), (line) => element("div", `line ${styles[line[0]] ?? ""}`, line), ifEmpty);
}

export function drawMatch(match, source, onclick) {
  const code = shorten(source.slice(match.start, Math.min(match.end, match.start + 200)).split("\n", 1)[0]);
  const made = button("match", onclick, element("span", "where", match.line));
  if (match.rule) made.append(element("span", "rule", match.rule));
  made.append(match.note ? element("span", "value", shorten(match.note, 200)) : code);
  made.title = match.note ?? code;
  return made;
}

export function drawMiss(miss, onclick) {
  return button("miss", onclick, element("span", "where", miss.line), element("span", "rule", miss.rule), element("span", "reason", miss.reason));
}

export function drawFault(fault, onclick) {
  return button("fault", onclick, fault.line ? `${fault.line}:${fault.col}: ` : "", fault.message);
}

function drawChange(change) {
  const made = element("div", "change", element("div", "where", change.path));
  if (change.before) made.append(element("div", "removed", "- " + shorten(change.before, 300)));
  if (change.after) made.append(element("div", "added", "+ " + shorten(change.after, 300)));
  return made;
}

// drawStep shows the change to the "code" or to the "tree".
export function drawStep(step, view) {
  const notes = [{ 0: "no match", 1: "1 match" }[step.fired] ?? `${step.fired} matches`];
  if (step.fired > 0 && !step.patch && !step.refusal) notes.push("no change");
  if (step.fired > 0 && step.unsafe) notes.push(`unsafe: ${step.unsafe}`);
  if (step.refusal) notes.push(`shown with a later rule, since this far it would be refused: ${step.refusal}`);
  const body = element("div", "changes");
  if (view === "code") fillPatch(body, step.patch.replaceAll(/^ [^\n]*\n/gm, "")); // the result has the lines around
  else fill(body, step.changes ?? [], drawChange);
  return element("div", "step", element("div", "title", element("span", "rule", step.rule), element("span", "hint", notes.join(", "))), body);
}
