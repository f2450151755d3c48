// Drives the playground and an annotated page in headless Chromium.
// PLEACH names the program, CHROMIUM the browser, and SCREENSHOTS a folder for the pictures in the docs.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const pleach = process.env.PLEACH ?? "pleach";
const scratch = mkdtempSync(join(tmpdir(), "pleach-pages-"));
const MARKUP = `</textarea></pre><img src=x onerror="document.title='ran'">`;
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

async function open(t, url, viewport = { width: 1400, height: 760 }) {
  const page = await browser.newPage({ viewport });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`fetched ${request.url()}`));
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  return page;
}

async function play(t, ...args) {
  const server = spawn(pleach, ["play", ...args], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [greeting] = await once(server.stdout, "data");
  return settled(await open(t, String(greeting).match(/http:\S+/)[0]));
}

async function settled(page) {
  await page.waitForSelector("main[aria-busy=false]");
  return page;
}

// Sets the text in one step, as pasting does. Playwright's fill takes one for each line.
async function enter(page, editor, text) {
  await page.$eval(editor, (area, value) => Object.assign(area, { value }).dispatchEvent(new Event("input", { bubbles: true })), text);
  await settled(page);
}

async function photograph(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, name) });
}

const texts = (page, selector) => page.locator(selector).allTextContents();

test("rules show their matches, steps and result", async (t) => {
  const page = await play(t);
  assert.deepEqual(await texts(page, "#highlights mark"), ["osp.exists(name)", 'print("no defaults for", name)', "pow(len(name), 2)"]);
  assert.deepEqual(await texts(page, ".row.matched .tag"), ["p:Call", "p:Call", "p:Call"]);
  assert.deepEqual(await texts(page, "#steps .rule"), ["path-exists", "pow-operator", "no-print"]);
  assert.ok((await texts(page, "#result .added")).includes("+    return len(name) ** 2"));
  await page.click(".row:has-text('p:Compare')");
  assert.equal((await texts(page, "mark.chosen")).join(""), "len(defaults) == 0");
  await photograph(page, "play.png");
  await page.click("#views [data-name=result]");
  assert.match(await page.textContent("#result"), /from pathlib import Path/);

  await page.selectOption("#language", "go");
  await settled(page);
  assert.match(await page.textContent("#result"), /strings.ReplaceAll\(name, "_", "-"\)/);
});

test("both XPaths of every node select it", async (t) => {
  const page = await play(t);
  await enter(page, "#source", `global g\nf("😀'\\"", 1, x < 2)\n`);
  const count = await page.locator(".row").count();
  assert.equal(count, 12);
  for (let i = 0; i < count; i++) {
    await page.locator(".row .tag").nth(i).click();
    for (const path of ["#exact-path", "#similar-path"]) {
      await page.click(`${path} + button`);
      await settled(page);
      assert.equal(await page.locator(".row.matched[aria-selected=true]").count(), 1, await page.inputValue("#query"));
      if (path === "#exact-path") assert.equal(await page.textContent("#count"), "1");
    }
  }
});

test("a given file stays text, and errors have positions", async (t) => {
  const file = join(scratch, "given.py");
  writeFileSync(file, Buffer.from(`# coding: latin-1\r\nlen('''é${MARKUP}''')\r\n`, "latin1"));
  const page = await play(t, file);
  assert.deepEqual(await texts(page, "#highlights mark"), [`len('''é${MARKUP}''')`]);
  await enter(page, "#query", "//p:Constant/@value");
  assert.deepEqual(await texts(page, "#matches .value"), [`@value = é${MARKUP}`]);
  await enter(page, "#query", "//p:Cal");
  assert.match(await page.textContent("#error"), /1:3: .*Call/);
  await enter(page, "#source", "x = = 1");
  assert.match(await page.textContent("#error"), /^source:1:5: /);
  assert.equal(await page.locator("img").count(), 0);
});

test("runaway rules and too much text are stopped", async (t) => {
  const page = await play(t);
  await enter(page, "#source", "x\n");
  const doubling = Array.from({ length: 40 }, (_, i) => `  - {id: r${i}, match: 'p:Name', let: {X: .}, replace: '[$X, $X]'}\n`);
  await enter(page, "#query", "rules:\n" + doubling.join(""));
  assert.match(await page.textContent("#error"), /^stopped /);
  await enter(page, "#query", "");
  await enter(page, "#source", "#" + "x".repeat(300_000));
  assert.match(await page.textContent("#error"), /at most 256 KiB/);
  await enter(page, "#source", "x = 1\n".repeat(2000));
  assert.ok(await page.isHidden("#error"));
  assert.ok((await page.locator(".row").count()) < 100, "only the rows in sight are drawn");
});

function annotate(t, source) {
  const file = join(scratch, "annotated.html");
  execFileSync(pleach, ["annotate", source, "-o", file]);
  return open(t, pathToFileURL(file).href, { width: 1100, height: 800 });
}

test("an annotated line opens", async (t) => {
  const page = await annotate(t, fileURLToPath(new URL("orbit.py", import.meta.url)));
  const line = page.locator("details", { has: page.locator("summary", { hasText: "for step in range" }) });
  assert.ok(await line.locator("dl").isHidden());
  await line.locator("summary").click();
  assert.match(await line.locator("dl").innerText(), /Likely types\s+.*step: int[^]*Rules that fired[^]*\nC\n/);
  const generic = page.locator("details", { has: page.locator("summary[class*=shade]", { hasText: "log.write" }) });
  await generic.locator("summary").click();
  assert.match(await generic.locator("dl").innerText(), /Why generic/);
  await line.locator("summary").click();
  await photograph(page, "annotate.png");
});

test("annotated source stays text", async (t) => {
  const file = join(scratch, "markup.py");
  writeFileSync(file, `print('''${MARKUP}''')  # ${MARKUP}\n`);
  const page = await annotate(t, file);
  assert.equal(await page.textContent("#L1 code"), `print('''${MARKUP}''')  # ${MARKUP}`);
  assert.equal(await page.locator("img").count(), 0);
});
