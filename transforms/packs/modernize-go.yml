# Rules that bring Go code up to the version that its module declares.
#
# A rule changes no behaviour, and its comment says what makes that so. Each tests what the
# old code means with @resolved, @callee and @type, and the names that it writes against @shadows.
language: go
rules:
  # ---- The language

  - id: any
    description: Use any.
    pattern: interface{}
    let: &version
      # The minor version of Go that the file is for. Outside a module it is the newest.
      GO: number(replace(concat(ancestor::go:File/@go_version, ' 1.999'), '^ ?1\.(\d+).*', '$1'))
    where: $GO >= 18 and not(ancestor::*/@shadows = 'any') and not(contains(source(), '/'))
    replace: any
    tests:
      - {in: "package a\n\nvar x map[string]interface{}", out: "package a\n\nvar x map[string]any"}
      - {in: "package a\n\nvar x interface{ M() }"}
      - {in: "package a\n\nfunc f(any int, x interface{}) {}"}

  - id: min-and-max
    description: Use min or max.
    # For integers and strings, equal values cannot be told apart; floats have NaN and -0.
    # The operands are evaluated once instead of twice, so they must do nothing.
    let:
      <<: *version
      CHOOSES: >-
        $GO >= 21 and $A/@type = $B/@type and not($A/@constant and $B/@constant)
        and matches($A/@underlying, '^(u?int(8|16|32|64|ptr)?|byte|rune|string)$')
        and not(($A | $B)/descendant-or-self::*[self::go:CallExpr[not(@callee = 'len' or @callee = 'cap')] | self::go:UnaryExpr[@op = '<-']])
        and not(ancestor::*/@shadows = 'min' or ancestor::*/@shadows = 'max')
      # An untyped constant has the type of its place, which must be that of the comparison.
      RETURNS: $CHOOSES and not((. | following-sibling::*[1])/descendant-or-self::go:ReturnStmt/results/*[not(@type = $A/@type)])
      ASSIGNS: $CHOOSES and $X/@type = $A/@type and not($X/descendant-or-self::go:CallExpr) and not(../self::else)
    cases:
      - pattern:
          - if $A < $B { $X = $A } else { $X = $B }
          - if $A <= $B { $X = $A } else { $X = $B }
          - if $A > $B { $X = $B } else { $X = $A }
          - if $A >= $B { $X = $B } else { $X = $A }
        where: $ASSIGNS
        replace: $X = min($A, $B)
      - pattern:
          - if $A > $B { $X = $A } else { $X = $B }
          - if $A >= $B { $X = $A } else { $X = $B }
          - if $A < $B { $X = $B } else { $X = $A }
          - if $A <= $B { $X = $B } else { $X = $A }
        where: $ASSIGNS
        replace: $X = max($A, $B)
      - pattern: ["if $A < $B { return $A }\nreturn $B", "if $A > $B { return $B }\nreturn $A"]
        let: {ASSIGNS: false()}
        where: $RETURNS
        replace: return min($A, $B)
      - pattern: ["if $A > $B { return $A }\nreturn $B", "if $A < $B { return $B }\nreturn $A"]
        let: {ASSIGNS: false()}
        where: $RETURNS
        replace: return max($A, $B)
      # The assignment now always happens, so it must be to a variable that no goroutine shares.
      - pattern: ["if $A > $B { $A = $B }", "if $B < $A { $A = $B }"]
        let: &clamp
          ASSIGNS: >-
            $CHOOSES and $A/self::go:Ident[not(@resolved)] and not(../self::else)
            and not(ancestor::go:Decl//*[self::go:GoStmt | self::go:FuncLit | self::go:UnaryExpr[@op = '&']]//go:Ident/@name = $A/@name)
        where: $ASSIGNS
        replace: $A = min($A, $B)
      - pattern: ["if $A < $B { $A = $B }", "if $B > $A { $A = $B }"]
        let: *clamp
        where: $ASSIGNS
        replace: $A = max($A, $B)
    tests:
      - in: "package a\n\nfunc f(a, b int) (c int) {\n\tif a < b {\n\t\tc = a\n\t} else {\n\t\tc = b\n\t}\n\treturn\n}"
        out: "package a\n\nfunc f(a, b int) (c int) {\n\tc = min(a, b)\n\treturn\n}"
      - in: "package a\n\nfunc f(s string) int {\n\tif len(s) > 8 {\n\t\treturn len(s)\n\t}\n\treturn 8\n}"
        out: "package a\n\nfunc f(s string) int {\n\treturn max(len(s), 8)\n}"
      - in: "package a\n\nfunc f(n int) int {\n\tif n < 0 {\n\t\tn = 0\n\t}\n\treturn n * 2\n}"
        out: "package a\n\nfunc f(n int) int {\n\tn = max(n, 0)\n\treturn n * 2\n}"
      - {in: "package a\n\nfunc f(a, b float64) float64 {\n\tif a < b {\n\t\treturn a\n\t}\n\treturn b\n}"}
      - {in: "package a\n\nfunc min(a, b int) int {\n\tif a < b {\n\t\treturn a\n\t}\n\treturn b\n}"}
      - {in: "package a\n\nfunc f(a int64) any {\n\tif a < 1 {\n\t\treturn a\n\t}\n\treturn 1\n}"}
      - {in: "package a\n\nfunc f(n int, g func() int) int {\n\tif n < g() {\n\t\tn = g()\n\t}\n\treturn n\n}"}
      - {in: "package a\n\nvar n int\n\nfunc f() {\n\tif n < 0 {\n\t\tn = 0\n\t}\n}"}

  - id: range-over-int
    description: Range over the integer.
    # range reads its limit once, and takes no notice of what the body does to the variable.
    let:
      <<: *version
      # What the limit depends on: itself, or what it is the length of.
      SUBJECT: $N[not(self::go:CallExpr)] | $N[@callee = 'len']/args/*[matches(@underlying, '^(\[|string$)')]
      # Each place in the declaration that changes a variable, declares one, or lets it be changed.
      WRITES: >-
        ancestor::go:Decl[last()]//*[parent::lhs or parent::names or ../parent::go:RangeStmt and not(parent::x) or ../parent::go:IncDecStmt
          or ../parent::go:UnaryExpr/@op = '&' or parent::key]/descendant-or-self::go:Ident[not(ancestor::*[2][self::go:IndexExpr | self::go:SelectorExpr])]
      BODY_WRITES: >-
        body//*[parent::lhs or parent::names or ../parent::go:RangeStmt and not(parent::x | parent::body) or ../parent::go:IncDecStmt
          or ../parent::go:UnaryExpr/@op = '&' or parent::key]/descendant-or-self::go:Ident[not(ancestor::*[2][self::go:IndexExpr | self::go:SelectorExpr])]
      # A constant such as 1e6 or 'a' would give the variable another type, or none.
      CONSTANT: >-
        $N/@constant and not($N/descendant-or-self::go:BasicLit[not(@kind = 'INT')][not(../parent::go:CallExpr)])
        and not($N/descendant-or-self::*[self::go:Ident | self::go:SelectorExpr][@constant]
          [not(@name = //go:ValueSpec[type/*/@name = 'int' or values/* and not(values//go:Ident | values//go:BasicLit[not(@kind = 'INT')])]/names/*/@name)
            or @name = //go:ValueSpec[values//go:BasicLit[not(@kind = 'INT')]]/names/*/@name])
      # A local that only code outside the loop, and outside any closure, can change. A method
      # with a pointer receiver could too, so its type must have no name.
      STEADY: >-
        $SUBJECT/self::go:Ident[not(@resolved)][@type = @underlying][not(@name = $I/@name or @name = $BODY_WRITES/@name)]
          [not(@name = $WRITES[ancestor::go:UnaryExpr or ancestor::go:FuncLit and not(parent::names or ../parent::*/@tok = ':=')]/@name)]
        or $N/self::go:SelectorExpr[x/*/@type = '*testing.B'][sel/*/@name = 'N']
      COUNTS: $GO >= 22 and $I/@type = 'int' and $N/@type = 'int' and not($I/@name = $BODY_WRITES/@name) and ($CONSTANT or $STEADY)
      USED: body//go:Ident[not(parent::sel | parent::label)]/@name = $I/@name
    cases:
      - pattern: for $I := 0; $I < len($S); $I++ { $$$BODY }
        let: {N: cond/*/y/*}
        where: $COUNTS and $USED and starts-with($S/@underlying, '[]')
        replace: for $I := range $S { $$$BODY }
      - pattern: &counted for $I := 0; $I < $N; $I++ { $$$BODY }
        where: $COUNTS and $USED
        replace: for $I := range $N { $$$BODY }
      - pattern: *counted
        where: $COUNTS
        replace: for range $N { $$$BODY }
    tests:
      - in: "package a\n\nfunc f(n int, s []int) {\n\tfor i := 0; i < n; i++ {\n\t\ts[i] = i // one\n\t}\n\tfor i := 0; i < len(s); i++ {\n\t\ts[i]++\n\t}\n}"
        out: "package a\n\nfunc f(n int, s []int) {\n\tfor i := range n {\n\t\ts[i] = i // one\n\t}\n\tfor i := range s {\n\t\ts[i]++\n\t}\n}"
      - in: "package a\n\nconst k = 3\n\nfunc f(s string) {\n\tfor i := 0; i < 2*k; i++ {\n\t\tprintln()\n\t}\n\tfor i := 0; i < len(s); i++ {\n\t\tprintln(s[i])\n\t}\n}"
        out: "package a\n\nconst k = 3\n\nfunc f(s string) {\n\tfor range 2 * k {\n\t\tprintln()\n\t}\n\tfor i := range len(s) {\n\t\tprintln(s[i])\n\t}\n}"
      - {in: "package a\n\nfunc f(n int) {\n\tfor i := 0; i < n; i++ {\n\t\ti++\n\t}\n}"}
      - {in: "package a\n\nfunc f(s []int) {\n\tfor i := 0; i < len(s); i++ {\n\t\ts = append(s, i)\n\t}\n}"}
      - {in: "package a\n\nfunc f(n int) {\n\tless := func() { n-- }\n\tfor i := 0; i < n; i++ {\n\t\tless()\n\t}\n}"}
      - {in: "package a\n\nfunc f(m map[int]int) {\n\tfor i := 0; i < len(m); i++ {\n\t\tdelete(m, i)\n\t}\n}"}
      - {in: "package a\n\nconst k = 1e3\n\nfunc f() {\n\tfor i := 0; i < k; i++ {\n\t}\n}"}
      - {in: "package a\n\nvar n int\n\nfunc f() {\n\tfor i := 0; i < n; i++ {\n\t\tf()\n\t}\n}"}
      - {in: "//go:build go1.21\n\npackage a\n\nfunc f() {\n\tfor i := 0; i < 3; i++ {\n\t}\n}"}

  - id: loop-variable-copy
    description: Each iteration has its own variable, so the copy is not needed.
    match: go:RangeStmt[@tok = ':=']/body/*/list/go:AssignStmt[@tok = ':='][count(lhs/*) = 1][lhs/go:Ident/@name = rhs/go:Ident/@name]
    let: {<<: *version, NAME: string(lhs/*/@name)}
    # A later := in the block would now declare the name, where it used to assign it.
    where: >-
      $GO >= 22 and (../../../../key | ../../../../value)/*/@name = $NAME
      and not(preceding-sibling::*[not(self::go:AssignStmt[lhs/*/@name = rhs/go:Ident/@name])] or following-sibling::*[@tok = ':=']/lhs/*/@name = $NAME)
    replace: ""
    tests:
      - in: "package a\n\nfunc f(s []int) {\n\tfor _, v := range s {\n\t\tv := v\n\t\tgo func() { println(v) }()\n\t}\n}"
        out: "package a\n\nfunc f(s []int) {\n\tfor _, v := range s {\n\t\tgo func() { println(v) }()\n\t}\n}"
      - {in: "package a\n\nfunc f(s []int, v int) {\n\tfor range s {\n\t\tv := v\n\t\tv++\n\t}\n}"}
      - {in: "//go:build go1.21\n\npackage a\n\nfunc f(s []int) {\n\tfor _, v := range s {\n\t\tv := v\n\t\tprintln(&v)\n\t}\n}"}

  - id: clear-map
    description: Use clear.
    # A key that is NaN cannot be deleted, so the keys must be integers or strings.
    pattern: for $K := range $M { delete($M, $K) }
    let: *version
    where: >-
      $GO >= 21 and body/*/list/*/x/*/@callee = 'delete' and matches($K/@underlying, '^(u?int\w*|byte|rune|string|\*.*)$')
      and not($M/descendant-or-self::go:CallExpr or $M/descendant-or-self::go:Ident/@name = $K/@name or ancestor::*/@shadows = 'clear' or parent::stmt)
    replace: clear($M)
    tests:
      - in: "package a\n\nfunc f(m map[string]int) {\n\tfor k := range m {\n\t\tdelete(m, k)\n\t}\n}"
        out: "package a\n\nfunc f(m map[string]int) {\n\tclear(m)\n}"
      - {in: "package a\n\nfunc f(m map[float64]int) {\n\tfor k := range m {\n\t\tdelete(m, k)\n\t}\n}"}

  # ---- Names that have moved

  - id: ioutil-to-io
    description: Use package io; io/ioutil only calls it.
    match: go:SelectorExpr[@resolved = $moved]
    vars: {moved: [io/ioutil.ReadAll, io/ioutil.NopCloser, io/ioutil.Discard]}
    let: {<<: *version, NAME: sel/*/@name}
    where: $GO >= 16 and not(ancestor::*/@shadows = 'io' or parent::lhs)
    replace: io.$NAME
    imports: import "io"
    tests:
      - in: "package a\n\nimport old \"io/ioutil\"\n\nvar w = old.Discard"
        out: "package a\n\nimport (\n\t\"io\"\n\told \"io/ioutil\"\n)\n\nvar w = io.Discard"
      - {in: "package a\n\nimport \"io/ioutil\"\n\nfunc f(io int) { _ = ioutil.Discard }"}
      - {in: "package a\n\nvar ioutil struct{ Discard int }\n\nvar w = ioutil.Discard"}

  - id: ioutil-to-os
    description: Use package os; io/ioutil only calls it.
    # ReadDir is left, as that of os gives other values.
    match: go:SelectorExpr[@resolved = $moved]
    vars:
      moved: {io/ioutil.ReadFile: ReadFile, io/ioutil.WriteFile: WriteFile, io/ioutil.TempDir: MkdirTemp, io/ioutil.TempFile: CreateTemp}
    let: {<<: *version, NAME: "lookup($moved, @resolved)"}
    where: $GO >= 16 and not(ancestor::*/@shadows = 'os')
    replace: os.$NAME
    imports: import "os"
    tests:
      - in: "package a\n\nimport \"io/ioutil\"\n\nvar d, _ = ioutil.TempDir(\"\", \"\")"
        out: "package a\n\nimport (\n\t\"io/ioutil\"\n\t\"os\"\n)\n\nvar d, _ = os.MkdirTemp(\"\", \"\")"
      - {in: "package a\n\nimport \"io/ioutil\"\n\nvar d, _ = ioutil.ReadDir(\"\")"}

  - id: reflect-type
    description: Use reflect.TypeFor or reflect.PointerTo.
    let: *version
    cases:
      - pattern: $REFLECT.TypeOf((*$T)(nil)).Elem()
        where: $GO >= 22 and $REFLECT/@resolved = 'reflect' and fun/*/x/*/args/*[starts-with(@type, '*')][fun/*/@type = @type]
        replace: $REFLECT.TypeFor[$T]()
      - {pattern: $REFLECT.PtrTo, where: "$GO >= 18 and @resolved = 'reflect.PtrTo'", replace: $REFLECT.PointerTo}
    tests:
      - in: "package a\n\nimport \"reflect\"\n\nvar t = reflect.PtrTo(reflect.TypeOf((*error)(nil)).Elem())"
        out: "package a\n\nimport \"reflect\"\n\nvar t = reflect.PointerTo(reflect.TypeFor[error]())"
      - {in: "package a\n\nimport \"reflect\"\n\nvar f *func(error) *int\n\nvar t = reflect.TypeOf((*f)(nil)).Elem()"}

  - id: replace-all
    description: Use ReplaceAll.
    pattern: $PACKAGE.Replace($S, $OLD, $NEW, -1)
    let: *version
    where: $GO >= 12 and (@callee = 'strings.Replace' or @callee = 'bytes.Replace')
    replace: $PACKAGE.ReplaceAll($S, $OLD, $NEW)
    tests:
      - in: "package a\n\nimport \"strings\"\n\nvar s = strings.Replace(\"a\", \"b\", \"c\", -1)"
        out: "package a\n\nimport \"strings\"\n\nvar s = strings.ReplaceAll(\"a\", \"b\", \"c\")"
      - {in: "package a\n\nimport \"strings\"\n\nvar s = strings.Replace(\"a\", \"b\", \"c\", 1)"}

  - id: time-since
    description: Use time.Since.
    # The clock is now read after the argument is evaluated, so that must call nothing.
    pattern: $TIME.Now().Sub($T)
    where: $TIME/@resolved = 'time' and not($T/descendant-or-self::*[self::go:CallExpr | self::go:UnaryExpr[@op = '<-']])
    replace: $TIME.Since($T)
    tests:
      - in: "package a\n\nimport \"time\"\n\nfunc f(t time.Time) { println(time.Now().Sub(t)) }"
        out: "package a\n\nimport \"time\"\n\nfunc f(t time.Time) { println(time.Since(t)) }"
      - {in: "package a\n\nimport \"time\"\n\nvar d = time.Now().Sub(time.Now())"}

  # ---- Slices, maps and iterators

  - id: sort-to-slices
    description: Use package slices.
    # Elements that compare equal are the same, so no sort can order them differently.
    vars:
      sorts: {sort.Ints: Sort, sort.Strings: Sort, sort.Float64s: Sort, sort.IntsAreSorted: IsSorted, sort.StringsAreSorted: IsSorted}
      adapters: [sort.IntSlice, sort.StringSlice]
    let: &slices
      <<: *version
      SLICES: $GO >= 21 and starts-with($S/@underlying, '[]') and not(ancestor::*/@shadows = 'slices')
    imports: import "slices"
    cases:
      - {pattern: $_.$_($S), where: "@callee = $sorts and $SLICES", let: {NAME: "lookup($sorts, @callee)"}, replace: slices.$NAME($S)}
      - {pattern: $_.Sort($ADAPTER($S)), where: "@callee = 'sort.Sort' and $ADAPTER/@resolved = $adapters and $SLICES", replace: slices.Sort($S)}
      - pattern: $_.Slice($S, func($I, $J int) bool { return $S[$I] < $S[$J] })
        where: >-
          @callee = 'sort.Slice' and $SLICES and not($S/descendant-or-self::*[self::go:CallExpr | self::go:IndexExpr])
          and matches(.//go:ReturnStmt/results/*/x/*/@underlying, '^(u?int\w*|byte|rune|string)$')
        replace: slices.Sort($S)
    tests:
      - in: "package a\n\nimport \"sort\"\n\nfunc f(s []string) {\n\tsort.Strings(s)\n\tsort.Sort(sort.StringSlice(s))\n}"
        out: "package a\n\nimport (\n\t\"slices\"\n\t\"sort\"\n)\n\nfunc f(s []string) {\n\tslices.Sort(s)\n\tslices.Sort(s)\n}"
      - in: "package a\n\nimport \"sort\"\n\nfunc f(s []uint8) { sort.Slice(s, func(i, j int) bool { return s[i] < s[j] }) }"
        out: "package a\n\nimport (\n\t\"slices\"\n\t\"sort\"\n)\n\nfunc f(s []uint8) { slices.Sort(s) }"
      - {in: "package a\n\nimport \"sort\"\n\nfunc f(s []float64) { sort.Slice(s, func(i, j int) bool { return s[i] < s[j] }) }"}
      - {in: "package a\n\nimport \"sort\"\n\nfunc f(s []int) { sort.Slice(s, func(i, j int) bool { return s[j] < s[i] }) }"}
      - {in: "package a\n\nimport \"sort\"\n\nfunc f(slices []int) { sort.Ints(slices) }"}
      - {in: "package a\n\nimport \"sort\"\n\nfunc f() { sort.Ints(nil) }"}

  - id: slices-contains
    description: Use slices.Contains.
    # The value is now evaluated once, even for an empty slice, so it must be a name or a literal.
    pattern:
      - "for _, $V := range $S { if $V == $X { return true } }\nreturn false"
      - "for _, $V := range $S { if $X == $V { return true } }\nreturn false"
    let: *slices
    where: >-
      $SLICES and $X[self::go:Ident | self::go:BasicLit][not(@name = $V/@name or @name = 'nil')]/@type = $V/@type
      and following-sibling::*[1]/results/*[@resolved = 'false']/@type = 'bool'
    replace: return slices.Contains($S, $X)
    imports: import "slices"
    tests:
      - in: "package a\n\nfunc f(s []int, x int) bool {\n\tfor _, v := range s {\n\t\tif v == x {\n\t\t\treturn true\n\t\t}\n\t}\n\treturn false\n}"
        out: "package a\n\nimport \"slices\"\n\nfunc f(s []int, x int) bool {\n\treturn slices.Contains(s, x)\n}"
      - {in: "package a\n\nfunc f(s map[int]int, x int) bool {\n\tfor _, v := range s {\n\t\tif v == x {\n\t\t\treturn true\n\t\t}\n\t}\n\treturn false\n}"}
      - {in: "package a\n\nfunc f(s []int, x any) bool {\n\tfor _, v := range s {\n\t\tif v == x {\n\t\t\treturn true\n\t\t}\n\t}\n\treturn false\n}"}

  - id: slices-clone
    description: Use slices.Clone.
    unsafe: The clone of an empty slice is no longer nil.
    match: go:CallExpr[@callee = 'append'][@ellipsis][args/*[1][fun/go:ArrayType][args/*/@resolved = 'nil']]
    let: {<<: *slices, S: "args/*[2]"}
    where: $SLICES and @type = $S/@type
    replace: slices.Clone($S)
    imports: import "slices"
    tests:
      - in: "package a\n\nfunc f(s []int) []int { return append([]int(nil), s...) }"
        out: "package a\n\nimport \"slices\"\n\nfunc f(s []int) []int { return slices.Clone(s) }"
      - {in: "package a\n\nfunc f(s string) []byte { return append([]byte(nil), s...) }"}

  - id: maps-copy
    description: Use maps.Copy.
    pattern: for $K, $V := range $FROM { $TO[$K] = $V }
    let: *version
    where: >-
      $GO >= 21 and starts-with($TO/@underlying, 'map[') and $TO/@underlying = $FROM/@underlying
      and $TO/self::go:Ident[not(@name = $K/@name or @name = $V/@name)] and not($FROM/descendant-or-self::go:CallExpr)
      and not(ancestor::*/@shadows = 'maps' or parent::stmt)
    replace: maps.Copy($TO, $FROM)
    imports: import "maps"
    tests:
      - in: "package a\n\nfunc f(to, from map[int]int) {\n\tfor k, v := range from {\n\t\tto[k] = v\n\t}\n}"
        out: "package a\n\nimport \"maps\"\n\nfunc f(to, from map[int]int) {\n\tmaps.Copy(to, from)\n}"
      - {in: "package a\n\nfunc f(to map[int]any, from map[int]int) {\n\tfor k, v := range from {\n\t\tto[k] = v\n\t}\n}"}
      - {in: "package a\n\nfunc f(to, from []int) {\n\tfor k, v := range from {\n\t\tto[k] = v\n\t}\n}"}

  - id: split-seq
    description: Range over the pieces without making a slice of them.
    # Bytes are left, as the body could change those not yet split. The body becomes a
    # function, in which recover would no longer stop a panic.
    pattern: for _, $V := range $STRINGS.$F($$$ARGS) { $$$BODY }
    vars: {iterators: {strings.Split: SplitSeq, strings.SplitAfter: SplitAfterSeq, strings.Fields: FieldsSeq}}
    let: {<<: *version, NAME: "lookup($iterators, x/*/@callee)"}
    where: x/*/@callee = $iterators and $GO >= 24 and not(body//go:CallExpr/@callee = 'recover')
    replace: for $V := range $STRINGS.$NAME($$$ARGS) { $$$BODY }
    tests:
      - in: "package a\n\nimport \"strings\"\n\nfunc f(s string) {\n\tfor _, p := range strings.Split(s, \",\") {\n\t\tprintln(p)\n\t}\n}"
        out: "package a\n\nimport \"strings\"\n\nfunc f(s string) {\n\tfor p := range strings.SplitSeq(s, \",\") {\n\t\tprintln(p)\n\t}\n}"
      - {in: "package a\n\nimport \"strings\"\n\nfunc f(s string) {\n\tfor i, p := range strings.Fields(s) {\n\t\tprintln(i, p)\n\t}\n}"}
      - {in: "//go:build go1.23\n\npackage a\n\nimport \"strings\"\n\nfunc f(s string) {\n\tfor _, p := range strings.Fields(s) {\n\t\tprintln(p)\n\t}\n}"}

  - id: wait-group-go
    description: Use WaitGroup.Go.
    pattern: "$GROUP.Add(1)\ngo func() {\n\tdefer $GROUP.Done()\n\t$$$BODY\n}()"
    let: *version
    where: $GO >= 25 and $GROUP/self::go:Ident[@type = 'sync.WaitGroup' or @type = '*sync.WaitGroup']
    replace: $GROUP.Go(func() { $$$BODY })
    tests:
      - in: "package a\n\nimport \"sync\"\n\nfunc f(g *sync.WaitGroup) {\n\tg.Add(1)\n\tgo func() {\n\t\tdefer g.Done()\n\t\tprintln()\n\t}()\n}"
        out: "package a\n\nimport \"sync\"\n\nfunc f(g *sync.WaitGroup) {\n\tg.Go(func() {\n\t\tprintln()\n\t})\n}"
      - {in: "package a\n\nimport \"sync\"\n\nfunc f(g *sync.WaitGroup) {\n\tg.Add(2)\n\tgo func() {\n\t\tdefer g.Done()\n\t}()\n}"}
