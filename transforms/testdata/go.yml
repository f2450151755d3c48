# What patterns and templates can say in Go. Each rule is tested alone.
language: go
rules:
  - id: arguments
    pattern: errors.New(fmt.Sprintf($$$ARGS))
    replace: fmt.Errorf($$$ARGS)
    tests:
      - in: "package a\n\nvar e = errors.New(fmt.Sprintf(\"%d\", n)) // why\n"
        out: "package a\n\nvar e = fmt.Errorf(\"%d\", n) // why\n"
      - in: "package a\n\nvar e = errors.New(fmt.Sprintf(f, all...))\n"
        out: "package a\n\nvar e = fmt.Errorf(f, all...)\n"
  - id: plain-argument
    pattern: square($X)
    where: not($X/self::go:CallExpr)
    replace: $X * $X
    tests:
      - {in: "package a\n\nvar x = square(a + b)\n", out: "package a\n\nvar x = (a + b) * (a + b)\n"}
      - in: "package a\n\nvar x, y = square(a...), square(f())\n"
  - id: spread
    pattern: append([]$T(nil), $XS...)
    replace: slices.Clone($XS)
    imports: import "slices"
    tests:
      - in: "package a\n\nvar x = append([]int(nil), y...)\n"
        out: "package a\n\nimport \"slices\"\n\nvar x = slices.Clone(y)\n"
      - in: "package a\n\nimport \"sort\"\n\nvar x = append([]int(nil), y...)\n"
        out: "package a\n\nimport (\n\t\"slices\"\n\t\"sort\"\n)\n\nvar x = slices.Clone(y)\n"
      - in: "package a\n\nimport (\n\t\"os\" // files\n\n\t\"a.org/b\"\n)\n\nvar x = append([]int(nil), y...)\n"
        out: "package a\n\nimport (\n\t\"os\" // files\n\t\"slices\"\n\n\t\"a.org/b\"\n)\n\nvar x = slices.Clone(y)\n"
      - in: "package a\n\nimport \"slices\"\n\nfunc f(slices int) {}\n\nvar x = append([]int(nil), y...)\n"
        out: "package a\n\nimport \"slices\"\n\nfunc f(slices int) {}\n\nvar x = slices.Clone(y)\n"
      - in: "package a\n\nvar x = append([]int(nil), y)\n"
  - id: loop
    pattern: for $I := 0; $I < $N; $I++ { $$$BODY }
    replace: for $I := range $N { $$$BODY }
    tests:
      - in: "package a\n\nfunc f() {\n\tfor i := 0; i < n; i++ {\n\t\t// each\n\t\tg(i) // one\n\t}\n}\n"
        out: "package a\n\nfunc f() {\n\tfor i := range n {\n\t\t// each\n\t\tg(i) // one\n\t}\n}\n"
      - in: "package a\n\nfunc f() {\n\tfor i := 0; j < n; i++ {\n\t}\n}\n"
  - id: run
    pattern: "$E := $CALL\nif $E != nil { $$$BODY }"
    replace: if $E := $CALL; $E != nil { $$$BODY }
    tests:
      - in: "package a\n\nfunc f() {\n\terr := g()\n\tif err != nil {\n\t\treturn\n\t}\n}\n"
        out: "package a\n\nfunc f() {\n\tif err := g(); err != nil {\n\t\treturn\n\t}\n}\n"
  - id: delete-call
    pattern: println($$$_)
    replace: ""
    tests:
      - {in: "package a\n\nfunc f() {\n\tprintln(1)\n\tg()\n}\n", out: "package a\n\nfunc f() {\n\tg()\n}\n"}
  - id: short-declaration
    pattern: var $X = $Y
    replace: $X := $Y
    tests:
      - {in: "package a\n\nvar a = 1\n\nfunc f() {\n\tvar b = 2\n}\n", out: "package a\n\nvar a = 1\n\nfunc f() {\n\tb := 2\n}\n"}
  - id: add-parameter
    pattern: func $F($$$P) { $$$BODY }
    where: starts-with($F/@name, 'Load')
    replace: func $F(ctx context.Context, $$$P) { $$$BODY }
    tests:
      - in: "package a\n\n// Load reads.\nfunc Load[T any](a, b int) (T, error) {\n\treturn g()\n}\n"
        out: "package a\n\n// Load reads.\nfunc Load[T any](ctx context.Context, a, b int) (T, error) {\n\treturn g()\n}\n"
      - in: "package a\n\nfunc (r R) Load() {}\n"
  - id: method-name
    pattern: $O.$M()
    let: {NAME: "substring-after($M/@name, 'Get')"}
    where: starts-with($M/@name, 'Get')
    replace: $O.$NAME()
    tests:
      - {in: "package a\n\nvar x = u.GetName()\n", out: "package a\n\nvar x = u.Name()\n"}
  - id: drop-import
    match: go:ImportSpec[path/*/@value = '"io/ioutil"']
    replace: ""
    tests:
      - {in: "package a\n\nimport \"io/ioutil\"\n\nvar x int\n", out: "package a\n\nvar x int\n"}
  - id: any
    pattern: interface{}
    replace: any
    tests:
      - {in: "package a\n\nvar x map[string]interface{}\n", out: "package a\n\nvar x map[string]any\n"}
      - in: "package a\n\nvar x interface{ M() }\n"
      - in: "package a\n\nvar x interface{} // pleach: ignore[any]\n"
