package dtype

import (
	"math"
	"testing"

	"github.com/pleach/pleach/transforms/interval"
)

func TestCommonTypes(t *testing.T) {
	for _, c := range []struct{ a, b, inVersion1, inVersion2 Type }{
		{Int8, Uint8, Int16, Int16},
		{Uint8, Int16, Int16, Int16},
		{Int16, Uint32, Int64, Int64},
		{Int64, Uint64, Float64, Float64},
		{Uint16, Float32, Float32, Float32},
		{Int32, Float32, Float64, Float64},
		{Float32, PyFloat, Float64, Float32},
		{Float32, PyInt, Float64, Float32},
		{Uint8, PyInt, Int64, Uint8},
		{Uint64, PyInt, Float64, Uint64},
		{Int8, PyFloat, Float64, Float64},
		{Bool, PyInt, Int64, Int64},
		{Int8, PyBool, Int8, Int8},
		{PyInt, PyBool, PyInt, PyInt},
		{PyBool, PyFloat, PyFloat, PyFloat},
	} {
		for isWeak, want := range map[bool]Type{false: c.inVersion1, true: c.inVersion2} {
			if one, other := Common(c.a, c.b, isWeak), Common(c.b, c.a, isWeak); one != want || other != want {
				t.Errorf("%d and %d, weak %v: got %d and %d, want %d", c.a, c.b, isWeak, one, other, want)
			}
		}
	}
}

func TestBounds(t *testing.T) {
	for types, want := range map[Set]interval.Interval{
		Of(Bool): interval.Bools, Of(Uint8): interval.Bytes, Of(Int8) | Of(Uint16): interval.Of(-128, 65535),
		Of(Uint64): interval.NotNegative, Of(Int32): interval.Of(math.MinInt32, math.MaxInt32), Signed: interval.Any,
	} {
		if got := types.Bounds(); got != want {
			t.Errorf("%b: got %v, want %v", types, got, want)
		}
	}
}

func TestNamesAreReadBack(t *testing.T) {
	for _, want := range []Shaped{{Float32, 0}, {Bool, 2}, {None, SomeDimensions}, {None, 0}} {
		if got, ok := Parse(want.Name()); !ok || got != want {
			t.Errorf("%s: got %v", want.Name(), got)
		}
	}
	for _, name := range []string{"numpy.", "numpy.ndarray", "numpy.double", "numpy.float64.", "numpy.float64.9d", "numpy.float64.xd", "float64"} {
		if _, ok := Parse(name); ok {
			t.Errorf("%s was read", name)
		}
	}
}
