// Drives the pages that annotate writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { MARKUP, open, photograph, pleach, scratch, texts } from "./browser.js";

copyFileSync(new URL("orbit.py", import.meta.url), join(scratch, "orbit.py"));
const WIDE = { width: 1100, height: 900 };

function annotate(t, args, viewport = WIDE) {
  execFileSync(pleach, ["annotate", ...args, "-o", "annotated.html"], { cwd: scratch });
  return open(t, pathToFileURL(join(scratch, "annotated.html")).href, viewport);
}

const lineWith = (page, code) => page.locator(".listing > details", { has: page.locator("summary", { hasText: code }) });

test("the list of lines leads to the cause and the advice", async (t) => {
  const page = await annotate(t, ["orbit.py"]);
  assert.deepEqual((await texts(page, "#hottest .excerpt")).filter((code) => code.includes("print")), []);
  const line = lineWith(page, "best = max");
  assert.ok(await line.locator("dl").isHidden());
  await page.locator("#hottest li", { hasText: "best = max" }).locator("a").click();
  assert.match(await line.locator("dl").innerText(), /in a loop[^]*Why generic[^]*planet[^]*Annotate/);
  await line.locator("summary").first().click();
  await lineWith(page, "log.write").locator("summary").first().click();
  await page.evaluate(() => scrollTo(0, 0));
  await photograph(page, "annotate.png");
});

test("the keyboard reaches a function, its lines and their C", async (t) => {
  const page = await annotate(t, ["orbit.py"]);
  await page.focus("#functions a:text('farthest')");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  assert.match(await page.evaluate(() => document.activeElement.textContent), /best = 0.0/);
  assert.equal(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "solid");
  await page.keyboard.press("Tab");
  for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.ok(await lineWith(page, "for planet").locator("pre").isVisible());
});

// The contrast of each piece of text against what lies behind it, as WCAG defines it.
function leastContrast() {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((part) => part / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) => (getComputedStyle(element).backgroundColor.startsWith("rgb(") ? getComputedStyle(element).backgroundColor : behind(element.parentElement));
  const ratios = [...document.querySelectorAll("body *")].map((element) => luminance(getComputedStyle(element).color) / luminance(behind(element)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}

test("it is readable in a narrow window, light and dark", async (t) => {
  const page = await annotate(t, ["orbit.py"], { width: 360, height: 700 });
  await page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it scrolls sideways");
  assert.ok((await lineWith(page, "log.write").locator("summary > code").boundingBox()).width > 280);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    assert.ok((await page.evaluate(leastContrast)) >= 4.5, colorScheme);
  }
});

test("what a rule changed shows without a click", async (t) => {
  writeFileSync(join(scratch, "cube.yml"), "rules: [{id: cube, pattern: $X ** 3, replace: 'pow($X, 3)'}]");
  const page = await annotate(t, ["orbit.py", "--rules", "cube.yml"]);
  assert.match(await page.innerText("#L8 ins"), /pow\(sqrt/);
});

test("a package's index and its modules link to each other", async (t) => {
  mkdirSync(join(scratch, "sky", "deep"), { recursive: true });
  for (const folder of ["sky", "sky/deep"]) copyFileSync(join(scratch, "orbit.py"), join(scratch, folder, "orbit.py"));
  execFileSync(pleach, ["annotate", "sky", "-o", "site"], { cwd: scratch });
  const page = await open(t, pathToFileURL(join(scratch, "site")).href + "/");
  await page.goto(page.url() + "index.html");
  assert.deepEqual(await texts(page, "#modules a"), ["sky.deep.orbit", "sky.orbit"]);
  await page.click("#hottest a:text('sky.orbit')");
  assert.match(await page.textContent("h1"), /^sky\/orbit.py/);
  await page.click("nav a:text('All modules')");
  assert.match(await page.textContent("h1"), /^2 modules/);
});

test("annotated source stays text", async (t) => {
  writeFileSync(join(scratch, "markup.py"), `def f(x):\n    x('''${MARKUP}''')  # ${MARKUP}\n`);
  const page = await annotate(t, ["markup.py"]);
  assert.equal(await page.textContent("#L2 code"), `    x('''${MARKUP}''')  # ${MARKUP}`);
  assert.equal(await page.locator("img").count(), 0);
});
