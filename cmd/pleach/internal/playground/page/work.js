// What the user has typed and chosen, kept in the browser's storage across reloads.

import { examples } from "./examples.js";

const KEY = "pleach-playground";

// initialWork has the texts by language and editor, from the command line or else the examples.
export function initialWork(start) {
  const texts = structuredClone(examples);
  if (start.source !== null) texts[start.language].source = start.source;
  if (start.rules !== null) texts[start.rulesLanguage].rules = start.rules;
  return { language: start.language, mode: start.mode, texts };
}

// The tab's own storage comes first, so that two tabs do not swap their work. The
// other outlives the tab. A browser may refuse either, and the page then does without.
function eachStorage(use) {
  return ["sessionStorage", "localStorage"].map((name) => {
    try {
      return use(window[name]);
    } catch {
      return null;
    }
  });
}

// loadWork passes over work that began from other files than the server has now.
export function loadWork(start) {
  const stored = eachStorage((storage) => JSON.parse(storage.getItem(KEY)));
  return stored.find((entry) => entry?.start === start.digest)?.work ?? initialWork(start);
}

export function saveWork(start, work) {
  eachStorage((storage) => storage.setItem(KEY, JSON.stringify({ start: start.digest, work })));
}
