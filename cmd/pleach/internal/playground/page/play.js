// Sends what the editors hold to the server, and shows its answer.

import { examples } from "./examples.js";
import { TreeView, element, shorten } from "./tree.js";

const TYPING_PAUSE_MS = 150;
const MOST_LISTED = 500;

const $ = (id) => document.getElementById(id);
const main = document.querySelector("main");
const drafts = structuredClone(examples);
const tree = new TreeView($("tree"), showNode);

let mode = "rules";
let view = "patch";
let shown = { source: null, matches: [], steps: [] }; // the last answer with a tree, and its source
let underWay = new AbortController();
let pause;

function draft() {
  return drafts[$("language").value];
}

function press(tabs, name) {
  for (const button of tabs.children) button.ariaPressed = button.dataset.name === name;
}

function loadEditors() {
  if ($("source").value !== draft().source) $("source").value = draft().source;
  $("query").value = draft()[mode];
  press($("modes"), mode);
  main.classList.toggle("rewriting", mode === "rules");
  edited();
}

function edited() {
  draft().source = $("source").value;
  draft()[mode] = $("query").value;
  main.ariaBusy = true;
  underWay.abort();
  clearTimeout(pause);
  pause = setTimeout(evaluate, TYPING_PAUSE_MS);
  highlight();
}

async function evaluate() {
  const request = { language: $("language").value, source: $("source").value, mode, query: $("query").value };
  const { signal } = (underWay = new AbortController());
  let answer;
  try {
    const headers = { "Content-Type": "application/json" };
    answer = await (await fetch("evaluate", { method: "POST", headers, body: JSON.stringify(request), signal })).json();
  } catch {
    answer = { error: "pleach does not answer. Is “pleach play” still running?" };
  }
  if (signal.aborted) return;
  $("error").textContent = answer.error ?? "";
  $("error").hidden = !answer.error;
  main.classList.toggle("stale", !answer.tree);
  if (answer.tree) show(answer, request.source);
  main.ariaBusy = false;
}

function show(answer, source) {
  if (source !== shown.source) tree.setRows(answer.tree);
  shown = { ...answer, source, matches: answer.matches ?? [], steps: answer.steps ?? [] };
  tree.matched = new Set(shown.matches.flatMap((match) => match.rows));
  tree.layOut();
  showPaths(tree.rows[tree.chosen]);
  highlight();
  $("count").textContent = shown.matches.length;
  fill($("matches"), shown.matches, drawMatch, "Nothing matches.");
  fill($("steps"), shown.steps, drawStep, "No rule has run.");
  showResult();
}

function fill(pane, items, draw, ifEmpty) {
  pane.replaceChildren(...items.slice(0, MOST_LISTED).map(draw));
  if (items.length > MOST_LISTED) pane.append(element("div", "hint", `and ${items.length - MOST_LISTED} more`));
  if (items.length === 0 && ifEmpty) pane.append(element("div", "hint", ifEmpty));
}

function drawMatch(match) {
  const code = shorten(shown.source.slice(match.start, match.end).split("\n", 1)[0]);
  const made = element("button", "match", element("span", "where", match.line));
  if (match.rule) made.append(element("span", "rule", match.rule));
  made.append(match.note ? element("span", "value", shorten(match.note, 200)) : code);
  made.title = match.note ?? code;
  made.onclick = () => tree.choose(match.rows[0]);
  return made;
}

function drawStep(step) {
  const count = step.fired === 1 ? "1 match" : `${step.fired} matches`;
  const changes = step.changes ?? [];
  const made = element("div", "step");
  fill(made, changes, (change) => {
    const lines = new DocumentFragment();
    lines.append(element("div", "where", change.path));
    if (change.before) lines.append(element("div", "removed", "- " + shorten(change.before, 300)));
    if (change.after) lines.append(element("div", "added", "+ " + shorten(change.after, 300)));
    return lines;
  });
  made.prepend(element("div", "", element("span", "rule", step.rule), element("span", "hint", `  ${count}${changes.length ? "" : ", no change"}`)));
  return made;
}

function showResult() {
  press($("views"), view);
  if (view === "result") {
    $("result").replaceChildren(element("div", "", shown.result ?? ""));
    return;
  }
  const lines = shown.patch ? shown.patch.slice(shown.patch.indexOf("@@"), -1).split("\n") : [];
  const style = { "+": "added", "-": "removed", "@": "where" };
  fill($("result"), lines, (line) => element("div", style[line[0]] ?? "", line), "No change.");
}

// highlight marks the matches and the chosen node behind the source, while they still fit it.
function highlight() {
  const source = $("source").value;
  const pieces = new DocumentFragment();
  if (source === shown.source) {
    const chosen = tree.rows[tree.chosen] ?? { start: 0, end: 0 };
    const opened = new Map([[source.length, 0], [chosen.start, 0], [chosen.end, 0]]);
    for (const { start, end } of shown.matches) {
      opened.set(start, (opened.get(start) ?? 0) + 1);
      opened.set(end, (opened.get(end) ?? 0) - 1);
    }
    let from = 0;
    let depth = 0;
    for (const to of [...opened.keys()].sort((a, b) => a - b)) {
      const text = source.slice(from, to);
      const isChosen = chosen.start <= from && to <= chosen.end;
      if (text) pieces.append(isChosen || depth > 0 ? element("mark", isChosen ? "chosen" : "", text) : text);
      depth += opened.get(to);
      from = to;
    }
  }
  $("highlights").replaceChildren(pieces);
  followScroll();
}

function followScroll() {
  $("highlights").style.translate = `${-$("source").scrollLeft}px ${-$("source").scrollTop}px`;
}

function showNode(row) {
  showPaths(row);
  highlight();
  const mark = $("highlights").querySelector(".chosen");
  const source = $("source");
  const inSight = !mark || (mark.offsetTop >= source.scrollTop && mark.offsetTop < source.scrollTop + source.clientHeight - 20);
  if (!inSight && document.activeElement !== source) source.scrollTop = mark.offsetTop - 40;
}

function showPaths(row) {
  for (const line of $("paths").children) line.hidden = (line === $("paths-hint")) === Boolean(row);
  $("exact-path").textContent = row ? tree.exactPath(row) : "";
  $("similar-path").textContent = row ? tree.similarPath(row) : "";
}

// continueIndent starts a new line where the one before it starts.
function continueIndent(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  const before = event.target.value.slice(0, event.target.selectionStart);
  const [indent] = before.slice(before.lastIndexOf("\n") + 1).match(/^[ \t]*/);
  // Unlike setRangeText, this keeps the history that undo needs.
  if (indent && document.execCommand("insertText", false, "\n" + indent)) event.preventDefault();
}

for (const editor of [$("source"), $("query")]) {
  editor.oninput = edited;
  editor.onkeydown = continueIndent;
}
$("source").onscroll = followScroll;
$("source").onclick = () => {
  if ($("source").value === shown.source) tree.choose(tree.innermostAt($("source").selectionStart));
};
$("language").onchange = loadEditors;
$("contexts").onchange = () => {
  tree.showContexts = $("contexts").checked;
  tree.layOut();
};
$("modes").onclick = (event) => {
  mode = event.target.dataset.name ?? mode;
  loadEditors();
};
$("views").onclick = (event) => {
  view = event.target.dataset.name ?? view;
  showResult();
};
for (const button of $("paths").querySelectorAll("button")) {
  button.onclick = () => {
    mode = "xpath";
    draft().xpath = button.previousElementSibling.textContent;
    loadEditors();
  };
}

const start = await (await fetch("start")).json();
$("language").value = start.language;
draft().source = start.source || draft().source;
draft().rules = start.query || draft().rules;
mode = start.mode;
loadEditors();
