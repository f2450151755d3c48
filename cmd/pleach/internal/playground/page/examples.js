// What the editors hold until the user types, by language.
export const examples = {
  python: {
    source: `import os.path as osp

def load(name, defaults):
    if not osp.exists(name):
        return defaults
    if len(defaults) == 0:
        print("no defaults for", name)
    seed = pow(2, 64, 7)
    return pow(len(name), 2) + seed
`,
    xpath: "//p:Call[@callee = 'builtins.len']",
    pattern: "len($X) == 0",
    rules: `rules:
  - id: path-exists
    pattern: $F($P)
    where: "@callee = 'os.path.exists'"
    replace: Path($P).exists()
    imports: [from pathlib import Path]
  - id: pow-operator
    pattern: pow($A, $B)
    replace: $A ** $B
  - id: no-print
    match: p:Call[@callee = 'builtins.print']
    message: Log it instead
`,
  },
  go: {
    source: `package main

import "strings"

func clean(name string) string {
\treturn strings.Replace(name, "_", "-", -1)
}
`,
    xpath: "//go:CallExpr",
    pattern: "strings.Replace($S, $A, $B, -1)",
    rules: `language: go
rules:
  - id: replace-all
    pattern: strings.Replace($S, $A, $B, -1)
    replace: strings.ReplaceAll($S, $A, $B)
`,
  },
};
