package python

import "github.com/pleach/pleach/dom"

// The kinds of CPython 3.15's ast module. Item is [dom.Item]: a string in a
// list (see [FText]), or a None among Dict keys and keyword defaults.
const (
	Item dom.Kind = iota

	Module

	FunctionDef
	AsyncFunctionDef
	ClassDef
	Return
	Delete
	Assign
	TypeAlias
	AugAssign
	AnnAssign
	For
	AsyncFor
	While
	If
	With
	AsyncWith
	Match
	Raise
	Try
	TryStar
	Assert
	Import
	ImportFrom
	Global
	Nonlocal
	Expr
	Pass
	Break
	Continue

	BoolOp
	NamedExpr
	BinOp
	UnaryOp
	Lambda
	IfExp
	Dict
	Set
	ListComp
	SetComp
	DictComp
	GeneratorExp
	Await
	Yield
	YieldFrom
	Compare
	Call
	FormattedValue
	Interpolation
	JoinedStr
	TemplateStr
	Constant
	Attribute
	Subscript
	Starred
	Name
	List
	Tuple
	Slice

	Load
	Store
	Del

	And
	Or

	Add
	Sub
	Mult
	MatMult
	Div
	Mod
	Pow
	LShift
	RShift
	BitOr
	BitXor
	BitAnd
	FloorDiv

	Invert
	Not
	UAdd
	USub

	Eq
	NotEq
	Lt
	LtE
	Gt
	GtE
	Is
	IsNot
	In
	NotIn

	Comprehension

	ExceptHandler

	Arguments
	Arg
	Keyword
	Alias
	WithItem
	MatchCase

	MatchValue
	MatchSingleton
	MatchSequence
	MatchMapping
	MatchClass
	MatchStar
	MatchAs
	MatchOr

	TypeIgnore

	TypeVar
	ParamSpec
	TypeVarTuple

	firstCompilerKind
)

var syntaxKinds = [...]kindSpec{
	Item:             {"item", "", "text:text?"},
	Module:           {"Module", "mod", "body:stmt* type_ignores:type_ignore*"},
	FunctionDef:      {"FunctionDef", "stmt", "name:text args:arguments body:stmt* decorator_list:expr* returns:expr? type_comment:text? type_params:type_param*"},
	AsyncFunctionDef: {"AsyncFunctionDef", "stmt", "name:text args:arguments body:stmt* decorator_list:expr* returns:expr? type_comment:text? type_params:type_param*"},
	ClassDef:         {"ClassDef", "stmt", "name:text bases:expr* keywords:keyword* body:stmt* decorator_list:expr* type_params:type_param*"},
	Return:           {"Return", "stmt", "value:expr?"},
	Delete:           {"Delete", "stmt", "targets:expr*"},
	Assign:           {"Assign", "stmt", "targets:expr* value:expr type_comment:text?"},
	TypeAlias:        {"TypeAlias", "stmt", "name:expr type_params:type_param* value:expr"},
	AugAssign:        {"AugAssign", "stmt", "target:expr op:operator value:expr"},
	AnnAssign:        {"AnnAssign", "stmt", "target:expr annotation:expr value:expr? simple:int"},
	For:              {"For", "stmt", "target:expr iter:expr body:stmt* orelse:stmt* type_comment:text?"},
	AsyncFor:         {"AsyncFor", "stmt", "target:expr iter:expr body:stmt* orelse:stmt* type_comment:text?"},
	While:            {"While", "stmt", "test:expr body:stmt* orelse:stmt*"},
	If:               {"If", "stmt", "test:expr body:stmt* orelse:stmt*"},
	With:             {"With", "stmt", "items:withitem* body:stmt* type_comment:text?"},
	AsyncWith:        {"AsyncWith", "stmt", "items:withitem* body:stmt* type_comment:text?"},
	Match:            {"Match", "stmt", "subject:expr cases:match_case*"},
	Raise:            {"Raise", "stmt", "exc:expr? cause:expr?"},
	Try:              {"Try", "stmt", "body:stmt* handlers:excepthandler* orelse:stmt* finalbody:stmt*"},
	TryStar:          {"TryStar", "stmt", "body:stmt* handlers:excepthandler* orelse:stmt* finalbody:stmt*"},
	Assert:           {"Assert", "stmt", "test:expr msg:expr?"},
	Import:           {"Import", "stmt", "names:alias* is_lazy:int?"},
	ImportFrom:       {"ImportFrom", "stmt", "module:text? names:alias* level:int? is_lazy:int?"},
	Global:           {"Global", "stmt", "names:item*"},
	Nonlocal:         {"Nonlocal", "stmt", "names:item*"},
	Expr:             {"Expr", "stmt", "value:expr"},
	Pass:             {"Pass", "stmt", ""},
	Break:            {"Break", "stmt", ""},
	Continue:         {"Continue", "stmt", ""},
	BoolOp:           {"BoolOp", "expr", "op:boolop values:expr*"},
	NamedExpr:        {"NamedExpr", "expr", "target:expr value:expr"},
	BinOp:            {"BinOp", "expr", "left:expr op:operator right:expr"},
	UnaryOp:          {"UnaryOp", "expr", "op:unaryop operand:expr"},
	Lambda:           {"Lambda", "expr", "args:arguments body:expr"},
	IfExp:            {"IfExp", "expr", "test:expr body:expr orelse:expr"},
	Dict:             {"Dict", "expr", "keys:expr* values:expr*"},
	Set:              {"Set", "expr", "elts:expr*"},
	ListComp:         {"ListComp", "expr", "elt:expr generators:comprehension*"},
	SetComp:          {"SetComp", "expr", "elt:expr generators:comprehension*"},
	DictComp:         {"DictComp", "expr", "key:expr value:expr? generators:comprehension*"},
	GeneratorExp:     {"GeneratorExp", "expr", "elt:expr generators:comprehension*"},
	Await:            {"Await", "expr", "value:expr"},
	Yield:            {"Yield", "expr", "value:expr?"},
	YieldFrom:        {"YieldFrom", "expr", "value:expr"},
	Compare:          {"Compare", "expr", "left:expr ops:cmpop* comparators:expr*"},
	Call:             {"Call", "expr", "func:expr args:expr* keywords:keyword*"},
	FormattedValue:   {"FormattedValue", "expr", "value:expr conversion:int format_spec:expr?"},
	Interpolation:    {"Interpolation", "expr", "value:expr str:text conversion:int format_spec:expr?"},
	JoinedStr:        {"JoinedStr", "expr", "values:expr*"},
	TemplateStr:      {"TemplateStr", "expr", "values:expr*"},
	Constant:         {"Constant", "expr", "type:literal value:text kind:text?"},
	Attribute:        {"Attribute", "expr", "value:expr attr:text ctx:expr_context"},
	Subscript:        {"Subscript", "expr", "value:expr slice:expr ctx:expr_context"},
	Starred:          {"Starred", "expr", "value:expr ctx:expr_context"},
	Name:             {"Name", "expr", "id:text ctx:expr_context"},
	List:             {"List", "expr", "elts:expr* ctx:expr_context"},
	Tuple:            {"Tuple", "expr", "elts:expr* ctx:expr_context"},
	Slice:            {"Slice", "expr", "lower:expr? upper:expr? step:expr?"},
	Load:             {"Load", "expr_context", ""},
	Store:            {"Store", "expr_context", ""},
	Del:              {"Del", "expr_context", ""},
	And:              {"And", "boolop", ""},
	Or:               {"Or", "boolop", ""},
	Add:              {"Add", "operator", ""},
	Sub:              {"Sub", "operator", ""},
	Mult:             {"Mult", "operator", ""},
	MatMult:          {"MatMult", "operator", ""},
	Div:              {"Div", "operator", ""},
	Mod:              {"Mod", "operator", ""},
	Pow:              {"Pow", "operator", ""},
	LShift:           {"LShift", "operator", ""},
	RShift:           {"RShift", "operator", ""},
	BitOr:            {"BitOr", "operator", ""},
	BitXor:           {"BitXor", "operator", ""},
	BitAnd:           {"BitAnd", "operator", ""},
	FloorDiv:         {"FloorDiv", "operator", ""},
	Invert:           {"Invert", "unaryop", ""},
	Not:              {"Not", "unaryop", ""},
	UAdd:             {"UAdd", "unaryop", ""},
	USub:             {"USub", "unaryop", ""},
	Eq:               {"Eq", "cmpop", ""},
	NotEq:            {"NotEq", "cmpop", ""},
	Lt:               {"Lt", "cmpop", ""},
	LtE:              {"LtE", "cmpop", ""},
	Gt:               {"Gt", "cmpop", ""},
	GtE:              {"GtE", "cmpop", ""},
	Is:               {"Is", "cmpop", ""},
	IsNot:            {"IsNot", "cmpop", ""},
	In:               {"In", "cmpop", ""},
	NotIn:            {"NotIn", "cmpop", ""},
	Comprehension:    {"comprehension", "", "target:expr iter:expr ifs:expr* is_async:int"},
	ExceptHandler:    {"ExceptHandler", "excepthandler", "type:expr? name:text? body:stmt*"},
	Arguments:        {"arguments", "", "posonlyargs:arg* args:arg* vararg:arg? kwonlyargs:arg* kw_defaults:expr* kwarg:arg? defaults:expr*"},
	Arg:              {"arg", "", "arg:text annotation:expr? type_comment:text?"},
	Keyword:          {"keyword", "", "arg:text? value:expr"},
	Alias:            {"alias", "", "name:text asname:text?"},
	WithItem:         {"withitem", "", "context_expr:expr optional_vars:expr?"},
	MatchCase:        {"match_case", "", "pattern:pattern guard:expr? body:stmt*"},
	MatchValue:       {"MatchValue", "pattern", "value:expr"},
	MatchSingleton:   {"MatchSingleton", "pattern", "type:literal value:text"},
	MatchSequence:    {"MatchSequence", "pattern", "patterns:pattern*"},
	MatchMapping:     {"MatchMapping", "pattern", "keys:expr* patterns:pattern* rest:text?"},
	MatchClass:       {"MatchClass", "pattern", "cls:expr patterns:pattern* kwd_attrs:item* kwd_patterns:pattern*"},
	MatchStar:        {"MatchStar", "pattern", "name:text?"},
	MatchAs:          {"MatchAs", "pattern", "pattern:pattern? name:text?"},
	MatchOr:          {"MatchOr", "pattern", "patterns:pattern*"},
	TypeIgnore:       {"TypeIgnore", "type_ignore", "lineno:int tag:text"},
	TypeVar:          {"TypeVar", "type_param", "name:text bound:expr? default_value:expr?"},
	ParamSpec:        {"ParamSpec", "type_param", "name:text default_value:expr?"},
	TypeVarTuple:     {"TypeVarTuple", "type_param", "name:text default_value:expr?"},
}
