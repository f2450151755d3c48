package arrays

import "github.com/pleach/pleach/pipeline/internal/ir"

// The header of an array.
var (
	// requireArray(object, set of types, dimensions) gives it.
	requireArray     = ir.Guard("np_array", ir.Address, ir.Object, ir.Int, ir.Int)
	requireWriteable = ir.Guard("np_require_writeable", ir.Void, ir.Address)
	dataOf           = ir.Computation("np_data", ir.Address, ir.Address)
	typeOf           = ir.Computation("np_dtype", ir.Int, ir.Address)
	dimensionsOf     = ir.Computation("np_dimensions", ir.Int, ir.Address)
	sizeOf           = ir.Computation("np_size", ir.Int, ir.Address)
	extentOf         = ir.Computation("np_extent", ir.Int, ir.Address, ir.Int)
	strideOf         = ir.Computation("np_stride", ir.Int, ir.Address, ir.Int, ir.Int)
)

// What package kernels has to tell apart.
var (
	// Expected(value, literal) gives the value, which is likely to equal the literal.
	Expected = ir.Computation("expected", ir.Int, ir.Int, ir.Int)
	// CheckIndex(index, extent) gives the index counted from the start.
	CheckIndex = ir.Guard("index", ir.Int, ir.Int, ir.Int)
	// A load takes the data, an offset and a tag, and a store the number too. A store changes no
	// object and ends no loan, so to all but a checkpoint it is no effect.
	LoadInt    = readingNumbers(ir.Computation("np_load_int", ir.Int, ir.Address, ir.Int, ir.Int))
	LoadFloat  = readingNumbers(ir.Computation("np_load_float", ir.Float, ir.Address, ir.Int, ir.Int))
	StoreInt   = ir.Computation("np_store_int", ir.Void, ir.Address, ir.Int, ir.Int, ir.Int)
	StoreFloat = ir.Computation("np_store_float", ir.Void, ir.Address, ir.Int, ir.Int, ir.Float)

	// Round(number, tag) is for a result, and Convert for an operand or what is stored.
	Round   = ir.Computation("np_round", ir.Float, ir.Float, ir.Int)
	Convert = ir.Computation("np_convert", ir.Float, ir.Float, ir.Int)
	Divide  = ir.Computation("np_divide", ir.Float, ir.Float, ir.Float)

	// Each check takes a number and its tag, and then what it came from.
	CheckLoad       = readingNumbers(ir.Guard("np_check_load", ir.Void, ir.Float, ir.Int, ir.Address, ir.Int))
	CheckSum        = ir.Guard("np_check_sum", ir.Void, ir.Float, ir.Int, ir.Float, ir.Float)
	CheckProduct    = ir.Guard("np_check_product", ir.Void, ir.Float, ir.Int, ir.Float, ir.Float)
	CheckQuotient   = ir.Guard("np_check_quotient", ir.Void, ir.Float, ir.Int, ir.Float, ir.Float)
	CheckConversion = ir.Guard("np_check_conversion", ir.Void, ir.Float, ir.Int, ir.Float)
	// RequireInRange passes no infinity and no NaN, and RequireFits is for a word.
	RequireInRange = ir.Guard("np_is_in_range", ir.Void, ir.Float, ir.Int)
	RequireFits    = ir.Guard("np_fits", ir.Void, ir.Int, ir.Int)
)

// Tags and other operations on scalars.
var (
	requireAmong = ir.Guard("np_is_among", ir.Void, ir.Int, ir.Int)
	lookUp       = ir.Computation("np_look_up", ir.Int, ir.Int, ir.Int)
	isVersion1   = ir.Computation("np_is_version_1", ir.Int)
	wrap         = ir.Computation("np_wrap", ir.Int, ir.Int, ir.Int)
	toInt        = ir.Computation("np_to_int", ir.Int, ir.Float)
	negate       = ir.Computation("float_neg", ir.Float, ir.Float)
	dropSign     = ir.Computation("math_fabs", ir.Float, ir.Float)
	// requireOrdered fails for a NaN, and for zeros of two signs.
	requireOrdered = ir.Guard("np_are_ordered", ir.Void, ir.Float, ir.Float)
	// onFloats has those that take the tag too.
	onFloats = map[ir.Operator]*ir.Prim{
		ir.Pow:      ir.Computation("np_power", ir.Float, ir.Float, ir.Float, ir.Int),
		ir.FloorDiv: ir.Computation("np_floor_divide", ir.Float, ir.Float, ir.Float, ir.Int),
		ir.Mod:      ir.Computation("np_remainder", ir.Float, ir.Float, ir.Float, ir.Int),
	}

	ufuncCache = ir.Cache{Kind: "Ufunc", ModuleWide: true}
	// requireUfunc(object, name) comes before applyUfunc(name, number, tag).
	requireUfunc = ir.Guard("np_is_function", ir.Void, ir.Object, ir.Name).With(ufuncCache.By(1))
	applyUfunc   = ir.Guard("np_apply", ir.Float, ir.Name, ir.Float, ir.Int).With(ufuncCache.By(0))
	requireType  = ir.Guard("np_is_type", ir.Void, ir.Object, ir.Int)
)
