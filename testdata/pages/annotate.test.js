// Drives an annotated page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MARKUP, open, photograph, pleach, scratch } from "./browser.js";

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
