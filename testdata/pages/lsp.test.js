// Drives "pleach lsp" as a process, with the client library that VS Code uses.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import lsp from "vscode-languageserver-protocol/node.js";

test("open, edit, fix, and reload rules and settings", { timeout: 60_000 }, async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "pleach-lsp-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const save = (name, text) => writeFileSync(join(folder, name), text);
  save("pyproject.toml", '[tool.pleach.check]\nrules = ["rules.yml"]\n');
  save("rules.yml", "rules: [{id: old, pattern: old($X), replace: new($X)}]");

  const server = spawn(process.env.PLEACH ?? "pleach", ["lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => server.kill());
  const client = lsp.createProtocolConnection(server.stdout, server.stdin);
  const events = new EventEmitter();
  const published = on(events, "diagnostics");
  client.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => events.emit("diagnostics", params));
  client.listen();
  const uri = pathToFileURL(join(folder, "a é.py")).href;
  const findings = async (wanted) => {
    for (;;) {
      const [params] = (await published.next()).value;
      if (params.uri === uri && params.diagnostics.map(({ code, range }) => `${code}@${range.start.character}`).join(" ") === wanted) return params;
    }
  };

  await client.sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri: pathToFileURL(folder).href, capabilities: {} });
  await client.sendNotification(lsp.InitializedNotification.type, {});
  await client.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument: { uri, languageId: "python", version: 1, text: "old(1)\n" } });
  await findings("old@0");
  const text = "'😀'; old(len(x))\n";
  await client.sendNotification(lsp.DidChangeTextDocumentNotification.type, { textDocument: { uri, version: 2 }, contentChanges: [{ text }] });
  const { version, diagnostics } = await findings(`old@${text.indexOf("old")}`);
  assert.equal(version, 2);

  const actions = await client.sendRequest(lsp.CodeActionRequest.type, { textDocument: { uri }, range: diagnostics[0].range, context: { diagnostics } });
  assert.deepEqual(actions.map(({ kind, edit }) => [kind, edit.changes[uri][0].newText]),
    ["quickfix", "source.fixAll.pleach"].map((kind) => [kind, text.replace("old", "new")]));

  save("rules.yml", "rules: [{id: length, pattern: len($X)}]");
  await findings(`length@${text.indexOf("len")}`);
  save("other.yml", "rules: [{id: text, match: 'p:Constant'}]");
  save("pyproject.toml", '[tool.pleach.lsp]\nrules = ["other.yml"]\n');
  await findings("text@0");

  await client.sendRequest(lsp.ShutdownRequest.type);
  const ended = once(server, "exit");
  await client.sendNotification(lsp.ExitNotification.type);
  assert.deepEqual(await ended, [0, null]);
});
