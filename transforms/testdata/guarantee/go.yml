# Rules that move, wrap, delete and import, and that keep the types of the code right.
# TestRandomRulesKeepGoCompiling applies a few at a time, each to some of its matches.
language: go
rules:
  - {id: delete-call, match: "go:BlockStmt/list/go:ExprStmt", replace: ""}
  - {id: delete-statement, match: "go:BlockStmt/list/*[self::go:AssignStmt or self::go:IfStmt or self::go:ReturnStmt]", replace: ""}
  - {id: wrap-in-if, match: "go:BlockStmt/list/*[not(self::go:CaseClause or self::go:CommClause)]", let: {S: .}, replace: "if true { // always\n\t$S\n}"}
  - {id: wrap-in-func, match: "go:BlockStmt/list/go:ExprStmt", let: {S: .}, replace: "func() { $S }()"}
  - {id: repeat, match: "go:BlockStmt/list/*[self::go:ExprStmt or self::go:AssignStmt]", let: {S: .}, replace: "$S\n$S"}
  - {id: hoist-body, match: "go:BlockStmt/list/go:IfStmt", let: {B: body/*}, replace: $B}
  - {id: swap-branches, pattern: "if $C { $$$A } else { $$$B }", replace: "if !$C { $$$B } else { $$$A }"}
  - {id: prepend, pattern: "func $F($$$P) { $$$B }", replace: "func $F($$$P) {\n\truntime.Gosched() // yield\n\t$$$B\n}", imports: 'import "runtime"'}
  - {id: other-package, pattern: "fmt.Errorf($T, $$$_)", replace: errors.New($T), imports: 'import "errors"'}
  - {id: common-name, pattern: "len($X)", where: not(ancestor::go:GenDecl), replace: "bits.Len(uint(len($X)))", imports: 'import "math/bits"'}
