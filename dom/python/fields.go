package python

// Field names a field, whichever kinds have it.
type Field uint8

// The fields of CPython 3.15's ast module, and FText, the string of an [Item].
const (
	FAnnotation Field = iota
	FArg
	FArgs
	FAsname
	FAttr
	FBases
	FBody
	FBound
	FCases
	FCause
	FCls
	FComparators
	FContextExpr
	FConversion
	FCtx
	FDecoratorList
	FDefaultValue
	FDefaults
	FElt
	FElts
	FExc
	FFinalbody
	FFormatSpec
	FFunc
	FGenerators
	FGuard
	FHandlers
	FID
	FIfs
	FIsAsync
	FIsLazy
	FItems
	FIter
	FKey
	FKeys
	FKeywords
	FKind
	FKwDefaults
	FKwarg
	FKwdAttrs
	FKwdPatterns
	FKwonlyargs
	FLeft
	FLevel
	FLineno
	FLower
	FModule
	FMsg
	FName
	FNames
	FOp
	FOperand
	FOps
	FOptionalVars
	FOrelse
	FPattern
	FPatterns
	FPosonlyargs
	FRest
	FReturns
	FRight
	FSimple
	FSlice
	FStep
	FStr
	FSubject
	FTag
	FTarget
	FTargets
	FTest
	FText
	FType
	FTypeComment
	FTypeIgnores
	FTypeParams
	FUpper
	FValue
	FValues
	FVararg

	firstCompilerField
)

var syntaxFields = [...]string{
	FAnnotation:    "annotation",
	FArg:           "arg",
	FArgs:          "args",
	FAsname:        "asname",
	FAttr:          "attr",
	FBases:         "bases",
	FBody:          "body",
	FBound:         "bound",
	FCases:         "cases",
	FCause:         "cause",
	FCls:           "cls",
	FComparators:   "comparators",
	FContextExpr:   "context_expr",
	FConversion:    "conversion",
	FCtx:           "ctx",
	FDecoratorList: "decorator_list",
	FDefaultValue:  "default_value",
	FDefaults:      "defaults",
	FElt:           "elt",
	FElts:          "elts",
	FExc:           "exc",
	FFinalbody:     "finalbody",
	FFormatSpec:    "format_spec",
	FFunc:          "func",
	FGenerators:    "generators",
	FGuard:         "guard",
	FHandlers:      "handlers",
	FID:            "id",
	FIfs:           "ifs",
	FIsAsync:       "is_async",
	FIsLazy:        "is_lazy",
	FItems:         "items",
	FIter:          "iter",
	FKey:           "key",
	FKeys:          "keys",
	FKeywords:      "keywords",
	FKind:          "kind",
	FKwDefaults:    "kw_defaults",
	FKwarg:         "kwarg",
	FKwdAttrs:      "kwd_attrs",
	FKwdPatterns:   "kwd_patterns",
	FKwonlyargs:    "kwonlyargs",
	FLeft:          "left",
	FLevel:         "level",
	FLineno:        "lineno",
	FLower:         "lower",
	FModule:        "module",
	FMsg:           "msg",
	FName:          "name",
	FNames:         "names",
	FOp:            "op",
	FOperand:       "operand",
	FOps:           "ops",
	FOptionalVars:  "optional_vars",
	FOrelse:        "orelse",
	FPattern:       "pattern",
	FPatterns:      "patterns",
	FPosonlyargs:   "posonlyargs",
	FRest:          "rest",
	FReturns:       "returns",
	FRight:         "right",
	FSimple:        "simple",
	FSlice:         "slice",
	FStep:          "step",
	FStr:           "str",
	FSubject:       "subject",
	FTag:           "tag",
	FTarget:        "target",
	FTargets:       "targets",
	FTest:          "test",
	FText:          "text",
	FType:          "type",
	FTypeComment:   "type_comment",
	FTypeIgnores:   "type_ignores",
	FTypeParams:    "type_params",
	FUpper:         "upper",
	FValue:         "value",
	FValues:        "values",
	FVararg:        "vararg",
}
