// Drives the playground.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MARKUP, open, photograph, pleach, scratch, texts } from "./browser.js";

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
