// Writes codemirror.js, and the licences of what is in it, into the working folder. "make" runs this.

import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["entry.js"],
  outfile: "codemirror.js",
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  banner: { js: "/*! CodeMirror, bundled by ../bundle/make. Its authors' notices are in codemirror.LICENSE.txt. */" },
});

const packages = Object.entries(metafile.outputs["codemirror.js"].inputs)
  .filter(([, input]) => input.bytesInOutput > 0)
  .flatMap(([path]) => path.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const notices = new Map(); // from a licence's text to the packages that have it
for (const folder of [...new Set(packages)].toSorted()) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const licence = readFileSync(`${folder}/LICENSE`, "utf8").trim();
  notices.set(licence, [...(notices.get(licence) ?? []), `${name} ${version}`]);
}
const sections = [...notices].map(([licence, names]) => `${names.join("\n")}\n\n${licence}\n`);
writeFileSync("codemirror.LICENSE.txt", ["codemirror.js holds these packages, under these licences.\n", ...sections].join(`\n${"-".repeat(78)}\n\n`));
