// What the tests of the pages share: a headless Chromium, and a scratch folder.
// PLEACH names the program, CHROMIUM the browser, and SCREENSHOTS a folder for the pictures in the docs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const pleach = process.env.PLEACH ?? "pleach";
export const scratch = mkdtempSync(join(tmpdir(), "pleach-pages-"));
export const MARKUP = `</textarea></pre><img src=x onerror="document.title='ran'">`;
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export async function open(t, url, viewport = { width: 1400, height: 800 }) {
  const page = await browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
  t.after(() => page.close());
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`fetched ${request.url()}`));
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  return page;
}

export async function photograph(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, name) });
}

export const texts = (page, selector) => page.locator(selector).allTextContents();
