// Drives the playground.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { MARKUP, open, photograph, pleach, scratch, texts } from "./browser.js";

async function play(t, ...args) {
  const server = spawn(pleach, ["play", ...args], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [greeting] = await once(server.stdout, "data");
  return settled(await open(t, String(greeting).match(/http:\S+/)[0]));
}

async function settled(page) {
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  return page;
}

async function click(page, selector) {
  await page.click(selector);
  await settled(page);
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

// Replaces an editor's text by pasting.
async function enter(page, editor, text) {
  await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
  await page.focus(`${editor} .cm-content`);
  await press(page, "ControlOrMeta+a", "ControlOrMeta+v");
}

// Clicks the left quarter of the first character of some code in the source.
async function clickOn(page, code) {
  const { x, y } = await page.evaluate(async (wanted) => {
    const view = (await import("./codemirror.js")).EditorView.findFromDOM(document.querySelector("#source .cm-editor"));
    const { left, right, top, bottom } = view.coordsForChar(view.state.doc.toString().indexOf(wanted));
    return { x: left + (right - left) / 4, y: (top + bottom) / 2 };
  }, code);
  await page.mouse.click(x, y);
  await settled(page);
}

const textOf = async (page, editor) => (await texts(page, `${editor} .cm-line`)).join("\n");
const marked = async (page, selector) => (await texts(page, selector)).join("");
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

function given(name, content) {
  const file = join(mkdtempSync(join(scratch, "given-")), name);
  writeFileSync(file, content);
  return file;
}

test("rules show their matches, each one's change to the code and the tree, and the result", async (t) => {
  const page = await play(t);
  assert.deepEqual(await texts(page, "#source .matched"), ["osp.exists(name)", 'print("no defaults for", name)', "pow(len(name), 2)"]);
  assert.deepEqual(await texts(page, "#steps .rule"), ["path-exists", "pow-operator", "no-print"]);
  assert.deepEqual(await texts(page, ".step:nth-child(2) :is(.added, .removed)"),
    ["-    return pow(len(name), 2) + seed", "+    return len(name) ** 2 + seed"]);
  assert.ok((await texts(page, "#patch .removed")).includes("-import os.path as osp"), "the result is that of pleach rewrite");
  await clickOn(page, "(2, 64");
  await photograph(page, "play.png");
  await page.click("#step-views [data-name=tree]");
  assert.match(await page.textContent(".step:nth-child(2) .where"), /left\/p:Call/);
  await page.click("#result-views [data-name=source]");
  assert.match(await textOf(page, "#result"), /from pathlib import Path/);
});

test("it says why a rule does not match", async (t) => {
  const page = await play(t);
  await clickOn(page, "(2, 64");
  assert.equal(await page.textContent("#misses-where"), "line 8");
  assert.match(await page.textContent(".miss:has-text('pow-operator')"), /no place for `7`/);

  await enter(page, "#source", "import os\nos.system(a)\nx = 1\n");
  await enter(page, "#query", `rules: [{id: shell, pattern: os.system($X), where: "@callee = 'os.popen'"}]`);
  assert.match(await page.textContent("#misses"), /^2shell.*os\.popen/s, "a rule that matches nowhere is explained unasked");
  await click(page, "#modes [data-name=pattern]");
  await enter(page, "#query", "os.system(b)");
  assert.match(await page.textContent("#misses"), /^2pattern.*\bb\b/s);
});

test("a reload keeps the work, and starting over can be undone", async (t) => {
  const page = await play(t);
  await enter(page, "#source", "mine(1)");
  await click(page, "#modes [data-name=pattern]");
  await enter(page, "#query", "mine($X)");
  await page.selectOption("#language", "go");
  await page.reload();
  await settled(page);
  assert.match(await textOf(page, "#source"), /^package main/);
  await page.selectOption("#language", "python");
  await settled(page);
  assert.deepEqual([await textOf(page, "#source"), await textOf(page, "#query"), await page.textContent("#count")], ["mine(1)", "mine($X)", "1"]);

  await click(page, "#reset");
  assert.match(await textOf(page, "#source"), /^import os/);
  await page.focus("#source .cm-content");
  await press(page, "ControlOrMeta+z");
  assert.equal(await textOf(page, "#source"), "mine(1)");

  await page.route("**/start", async (route) => {
    await route.fulfill({ json: { ...(await (await route.fetch()).json()), source: "other()", digest: "other" } });
  });
  await page.reload();
  assert.equal(await textOf(await settled(page), "#source"), "other()", "stored work does not hide another file");
});

test("the rule can be copied and downloaded, and the command runs it", async (t) => {
  const folder = dirname(given("a.py", `print("it's")\n`));
  const run = (command) => spawnSync("sh", ["-c", `pleach() { "$0" "$@"; }; ${command}`, pleach], { cwd: folder, encoding: "utf8" }).stdout;
  const page = await play(t);
  for (const [mode, query, output] of [
    ["xpath", `//p:Constant[@value = "it's"]`, /^a.py:1:7: "it's"/],
    ["pattern", "print($X)", /^a.py:1:1: print/],
    ["rules", "rules: [{id: log, pattern: print($X), replace: log($X), unsafe: it is a test}]", /\+log\("it's"\)/],
  ]) {
    await click(page, `#modes [data-name=${mode}]`);
    await enter(page, "#query", query);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    await download.saveAs(join(folder, download.suggestedFilename()));
    assert.match(run("pleach check --rules rules.yml"), /^a.py:1:/);
    await page.click("#copy-rules");
    assert.equal(await clipboard(page), readFileSync(join(folder, "rules.yml"), "utf8"));
    await page.click("#copy-command");
    assert.match(run(await clipboard(page)), output);
  }
});

test("the editors have line numbers, colours and Tab", async (t) => {
  const page = await play(t);
  assert.deepEqual((await texts(page, "#source .cm-lineNumbers .cm-gutterElement")).slice(1, 4), ["1", "2", "3"]);
  const colour = (selector) => page.$eval(selector, (found) => getComputedStyle(found).color);
  for (const token of ["#source .tok-keyword", "#query .tok-capture"]) assert.notEqual(await colour(token), await colour("body"));
  await enter(page, "#source", "x");
  await press(page, "Tab");
  assert.equal(await textOf(page, "#source"), "    x");
  await press(page, "Shift+Tab", "Escape", "Tab");
  assert.equal(await textOf(page, "#source"), "x");
  assert.equal(await page.locator("#source .cm-content:focus").count(), 0, "the keyboard can leave an editor");
});

test("Try can be undone, and leaves the other queries their undo", async (t) => {
  const page = await play(t);
  const rules = await textOf(page, "#query");
  await enter(page, "#query", "rules: []");
  await click(page, "#modes [data-name=xpath]");
  await enter(page, "#query", "//p:If");
  await clickOn(page, "print");
  await click(page, "#similar-path + button");
  assert.equal(await textOf(page, "#query"), "//p:Name[@id = 'print']");
  await press(page, "ControlOrMeta+z");
  assert.equal(await textOf(page, "#query"), "//p:If");
  await click(page, "#modes [data-name=rules]");
  await page.focus("#query .cm-content");
  await press(page, "ControlOrMeta+z");
  assert.equal(await textOf(page, "#query"), rules);
});

test("a call is picked by its bracket, by widening from its name, or by selecting", async (t) => {
  const page = await play(t);
  const chosen = async () => [await page.textContent(".row[aria-selected=true] .tag"), await marked(page, "#source .chosen")];
  const call = ["p:Call", "len(defaults)"];
  await clickOn(page, "(defaults) ==");
  assert.deepEqual(await chosen(), call);
  await clickOn(page, ") == 0");
  assert.deepEqual(await chosen(), call);
  await clickOn(page, "len(defaults)");
  assert.deepEqual(await chosen(), ["p:Name", "len"]);
  await press(page, ...Array(5).fill("Shift+ArrowRight"));
  assert.deepEqual(await chosen(), call);
  await click(page, "#around button:text-is('Compare')");
  assert.deepEqual(await chosen(), ["p:Compare", "len(defaults) == 0"]);
});

test("both XPaths of every node select it", async (t) => {
  const page = await play(t);
  await enter(page, "#source", `global g\nf("😀'\\"", 1, x < 2)\n`);
  const count = await page.locator(".row").count();
  assert.equal(count, 12);
  for (let i = 0; i < count; i++) {
    await page.locator(".row .tag").nth(i).click();
    for (const path of ["#exact-path", "#similar-path"]) {
      await click(page, `${path} + button`);
      assert.equal(await page.locator(".row.matched[aria-selected=true]").count(), 1, await textOf(page, "#query"));
      if (path === "#exact-path") assert.equal(await page.textContent("#count"), "1");
    }
  }
});

test("each language has its own sample, rules and results", async (t) => {
  const page = await play(t, given("a.go", "package mine\n"), "--rules", given("r.yml", "rules: [{id: mine, pattern: len($X)}]"));
  assert.equal(await textOf(page, "#source"), "package mine\n");
  await click(page, "#modes [data-name=rules]");
  assert.match(await textOf(page, "#query"), /^language: go/);
  await page.selectOption("#language", "python");
  await settled(page);
  assert.match(await textOf(page, "#source"), /^import os/);
  assert.deepEqual(new Set(await texts(page, "#matches .rule")), new Set(["mine"]));
  await enter(page, "#source", "x = = 1");
  await page.selectOption("#language", "go");
  await page.selectOption("#language", "python");
  await settled(page);
  assert.deepEqual(await texts(page, ".row, .match"), [], "nothing is left from the other language");
});

test("an error is shown at its place, and not among the results", async (t) => {
  const page = await play(t);
  const faults = async (editor) => [await marked(page, `${editor} .cm-lintRange-error`), await page.textContent(`${editor}-faults`)];
  await enter(page, "#query", "rules:\n  - {message: 😀, id: a, patern: f()}\n");
  assert.match((await faults("#query")).join("|"), /^patern: f\(\)}\|2:25: rule a: unknown key/);
  assert.equal(await page.locator(".stale-findings .match").count(), 3, "the last results stay, dimmed");
  await click(page, "#modes [data-name=xpath]");
  await enter(page, "#query", "//p:If/p:Cal");
  await enter(page, "#source", "x = 1\n'😀', a b\n");
  assert.match((await faults("#query")).join("|"), /^p:Cal\|1:8: .*Call/);
  assert.deepEqual(await faults("#source"), ["b", "2:8: invalid syntax"]);
  await page.click("#source-faults button");
  await press(page, "Delete", "Home", "Shift+End", "Delete");
  assert.deepEqual(await faults("#source"), ["", ""]);

  await click(page, "#modes [data-name=rules]");
  await enter(page, "#query", "rules: [{id: leave, pattern: x = 1, replace: return}]");
  assert.match((await faults("#source")).join("|"), /^x = 1\|1:1: rule leave: /);
  assert.match(await page.textContent("#patch"), /refused/);
});

test("a coding line changes no text, and a given file stays text", async (t) => {
  const source = `# coding: latin-1\n# the c_ding: or coding: line\nlen('''é${MARKUP}''')\n`;
  const page = await play(t, given("a.py", Buffer.from(source.replaceAll("\n", "\r\n"), "latin1")));
  assert.equal(await marked(page, "#source .matched"), `len('''é${MARKUP}''')`);
  await enter(page, "#query", "//p:Constant/@value");
  assert.deepEqual(await texts(page, "#matches .value"), [`@value = é${MARKUP}`]);
  await click(page, "#modes [data-name=rules]");
  await enter(page, "#query", `rules: [{id: a, pattern: len($X), replace: "size($X, '日')"}]`);
  await page.click("#result-views [data-name=source]");
  assert.equal(await textOf(page, "#result"), source.replace("len", "size").replace("''')", "''', '日')"));
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);

  const broken = await play(t, given("b.py", Buffer.from("# coding: latin-1\n'é' = = 1", "latin1")));
  assert.equal(await textOf(broken, "#source"), "# coding: latin-1\n'é' = = 1");
});

test("every match can be reached", async (t) => {
  const page = await play(t, given("a.py", "len(x)\n".repeat(1100)));
  assert.ok((await page.locator(".row").count()) < 100, "only the rows in sight are drawn");
  await page.click(".more:text('Show 500 more of 600')");
  await page.click(".more:text('Show the last 100')");
  await page.locator(".match").last().click();
  assert.equal(await page.locator(".match").count(), 1100);
  await page.waitForSelector("#source .chosen");
  assert.equal(await page.textContent("#exact-path"), "/p:Module/body/p:Expr[1100]/value/p:Call");
});

test("runaway rules and too much text are stopped", async (t) => {
  const page = await play(t);
  await enter(page, "#source", "x\n");
  const doubling = Array.from({ length: 40 }, (_, i) => `  - {id: r${i}, match: 'p:Name', let: {X: .}, replace: '[$X, $X]'}\n`);
  await enter(page, "#query", "rules:\n" + doubling.join(""));
  assert.match(await marked(page, "#trouble, #source-faults"), /^stopped |exceed the limit/);
  await enter(page, "#source", "#" + "x".repeat(300_000));
  assert.match(await page.textContent("#trouble"), /at most 256 KiB/);
});

test("nothing sticks out of a narrow window", async (t) => {
  const page = await play(t);
  await page.setViewportSize({ width: 360, height: 700 });
  await clickOn(page, "(name, defaults");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
