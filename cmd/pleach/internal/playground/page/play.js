// Sends what the editors hold to the server, and shows its answer.

import { Editor } from "./editor.js";
import { button, drawFault, drawMatch, drawMiss, drawStep, fill, fillPatch } from "./panes.js";
import { TreeView } from "./tree.js";
import { initialWork, loadWork, saveWork } from "./work.js";

const TYPING_PAUSE_MS = 150;

const $ = (id) => document.getElementById(id);
const main = document.querySelector("main");
const start = await (await fetch("start")).json();
const work = loadWork(start);
const tree = new TreeView($("tree"), showNode);
const source = new Editor($("source"), "Source", { onEdit: edited, onPoint: pointAt });
const query = new Editor($("query"), "Query", { onEdit: edited });
const result = new Editor($("result"), "Result", { readOnly: true });
const views = { steps: "code", result: "patch" };

// shown is what the panes are drawn from: the last answer that got so far, and its request.
let shown;
let exported = null;

// Conversation holds one question to the server at a time: asking again drops the last.
class Conversation {
  underWay = new AbortController();

  stop() {
    this.underWay.abort();
    clearTimeout(this.pause);
  }

  ask(pane, request, onAnswer) {
    this.stop();
    pane.ariaBusy = true;
    const { signal } = (this.underWay = new AbortController());
    this.pause = setTimeout(async () => {
      const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request), signal };
      const answer = await fetch("evaluate", options).then((response) => response.json())
        .catch(() => ({ faults: [{ in: "", message: "pleach does not answer. Is “pleach play” still running?" }] }));
      if (signal.aborted) return;
      onAnswer(answer, request);
      pane.ariaBusy = false;
    }, TYPING_PAUSE_MS);
  }
}
const evaluation = new Conversation();
const explanation = new Conversation();

function press(tabs, name) {
  for (const tab of tabs.children) tab.ariaPressed = tab.dataset.name === name;
}

// openDrafts shows the texts of the chosen language and kind of query, and nothing that others found.
function openDrafts() {
  const { language, mode, texts } = work;
  if (shown?.request.language !== language) {
    shown = { request: { language } };
    tree.setRows([]);
  }
  source.open(language, texts[language].source, language);
  query.open(`${language} ${mode}`, texts[language][mode], mode, ...(mode === "pattern" ? [language] : []));
  result.open(language, "", language);
  $("language").value = language;
  press($("modes"), mode);
  main.dataset.mode = mode;
  showFindings({});
  edited();
}

function edited() {
  const { language, mode, texts } = work;
  Object.assign(texts[language], { source: source.text, [mode]: query.text });
  saveWork(start, work);
  evaluation.ask(main, { language, mode, source: source.text, query: query.text }, show);
}

// show keeps, dimmed, the panes that a mistake leaves without an answer.
function show(answer, request) {
  showFaults(answer.faults ?? []);
  exported = answer.export?.name ? answer.export : null;
  $("command").textContent = exported?.command ?? "";
  for (const action of $("export").querySelectorAll("button")) action.disabled = !exported;
  main.classList.toggle("stale-tree", !answer.tree);
  main.classList.toggle("stale-findings", !answer.matches);
  if (!answer.tree) return;
  if (request.source !== shown.request.source) {
    tree.setRows(answer.tree);
    if (!answer.matches) showFindings({});
  }
  shown.request = request;
  if (answer.matches) showFindings(answer);
}

function showFaults(faults) {
  for (const [name, editor] of Object.entries({ source, query })) {
    const own = faults.filter((fault) => fault.in === name);
    editor.showFaults(own);
    fill($(`${name}-faults`), own, (fault) => drawFault(fault, () => editor.goTo(fault)));
  }
  $("trouble").textContent = faults.filter((fault) => !fault.in).map((fault) => fault.message).join("\n");
  $("trouble").hidden = !$("trouble").textContent;
}

function showFindings(answer) {
  shown.answer = answer;
  const matches = answer.matches ?? [];
  tree.matched = new Set(matches.flatMap((match) => match.rows));
  tree.layOut();
  $("count").textContent = answer.matches?.length ?? "";
  fill($("matches"), matches, (match) => drawMatch(match, shown.request.source, () => tree.choose(match.rows[0])), answer.matches && "Nothing matches.");
  showSteps();
  showResult();
  showNode(tree.rows[tree.chosen]);
}

function showSteps() {
  press($("step-views"), views.steps);
  const steps = (shown.answer.steps ?? []).toSorted((a, b) => (b.fired > 0) - (a.fired > 0));
  fill($("steps"), steps, (step) => drawStep(step, views.steps));
}

function showResult() {
  const { matches, result: text, patch, faults } = shown.answer;
  press($("result-views"), views.result);
  $("result").hidden = views.result !== "source" || typeof text !== "string";
  $("patch").hidden = !$("result").hidden;
  result.text = text ?? "";
  fillPatch($("patch"), patch ?? "", matches && (faults?.length ? "The rewrite is refused. The reason is under the source." : "No change."));
}

// showMisses asks why rules fail on a line. Without one it shows the nearest misses of those that match nowhere.
function showMisses(line) {
  const draw = (misses, ifEmpty) => fill($("misses"), misses ?? [], (miss) => drawMiss(miss, () => tree.choose(tree.smallestAround(miss.start, miss.end))), ifEmpty);
  explanation.stop();
  $("misses").ariaBusy = false;
  $("misses-where").textContent = line ? `line ${line}` : "";
  if (!line) draw(shown.answer.misses, "Click the source to learn why a rule does not match there.");
  else explanation.ask($("misses"), { ...shown.request, why: line }, (answer) => draw(answer.misses, "No rule nearly matches on this line."));
}

function pointAt(from, to) {
  if (source.text === shown.request.source) tree.choose(tree.smallestAround(from, to));
}

function showNode(row) {
  for (const line of $("paths").children) line.hidden = (line === $("paths-hint")) === Boolean(row);
  $("exact-path").textContent = row ? tree.exactPath(row) : "";
  $("similar-path").textContent = row ? tree.similarPath(row) : "";
  showAround();
  const fits = source.text === shown.request.source;
  showMisses(row && fits && shown.answer.matches && work.mode !== "xpath" ? source.lineAt(row.start) : 0);
  if (!fits) return;
  const marks = (shown.answer.matches ?? []).map(({ start: from, end }) => ({ start: from, end, className: "matched" }));
  source.mark(row ? [...marks, { start: row.start, end: row.end, className: "chosen" }] : marks);
  if (row && !source.view.hasFocus) source.reveal(row.start);
}

// showAround lists the chosen node and those that hold it, so that one click widens the choice.
function showAround() {
  $("around").replaceChildren(...tree.ancestry(tree.chosen).slice(-12).map((index) => {
    const crumb = button("", () => tree.choose(index), tree.rows[index].tag.replace(/^\w+:/, ""));
    return Object.assign(crumb, { ariaCurrent: index === tree.chosen });
  }));
  $("around").scrollLeft = $("around").scrollWidth;
}

function onTab(tabs, choose) {
  tabs.onclick = (event) => event.target.dataset.name && choose(event.target.dataset.name);
}

function onCopy(action, text) {
  const label = action.textContent;
  action.onclick = async () => {
    action.textContent = await navigator.clipboard.writeText(text()).then(() => "Copied", () => "The browser refused");
    setTimeout(() => (action.textContent = label), 1500);
  };
}

// The editor is ahead of the last answer while the user types.
const ruleFile = () => (work.mode === "rules" ? query.text : exported.rules);

onCopy($("copy-command"), () => exported.command);
onCopy($("copy-rules"), ruleFile);
$("download").onclick = () => {
  const href = URL.createObjectURL(new Blob([ruleFile()], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: exported.name }).click();
  URL.revokeObjectURL(href);
};
$("language").onchange = () => {
  work.language = $("language").value;
  openDrafts();
};
$("reset").onclick = () => {
  const texts = initialWork(start).texts[work.language];
  source.text = texts.source;
  query.text = texts[work.mode];
};
$("contexts").onchange = () => {
  tree.showContexts = $("contexts").checked;
  tree.layOut();
};
onTab($("modes"), (mode) => {
  work.mode = mode;
  openDrafts();
});
onTab($("step-views"), (view) => {
  views.steps = view;
  showSteps();
});
onTab($("result-views"), (view) => {
  views.result = view;
  showResult();
});
for (const tryIt of $("paths").querySelectorAll("button")) {
  tryIt.onclick = () => {
    const path = tryIt.previousElementSibling.textContent;
    work.mode = "xpath";
    openDrafts();
    query.text = path;
    query.view.focus();
  };
}

openDrafts();
