package dom

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
)

// textual is a value that has a spelling of its own.
type textual interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// isScalar reports whether [Reflect] shows a field of this type as an attribute.
func isScalar(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	zero := reflect.Zero(t)
	return reflect.PointerTo(t).Implements(reflect.TypeFor[textual]()) ||
		t.Kind() == reflect.String || t.Kind() == reflect.Bool || zero.CanInt() || zero.CanUint() || zero.CanFloat()
}

// formatScalar takes an addressable value. A nil pointer is an absent attribute.
func formatScalar(v reflect.Value) (text string, present bool) {
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			return "", false
		}
		v = v.Elem()
	}
	spelt, isTextual := v.Addr().Interface().(textual)
	switch {
	case isTextual:
		data, err := spelt.MarshalText()
		return string(data), err == nil
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits()), true // XPath has no exponents
	}
	return fmt.Sprint(v.Interface()), true
}

// parseScalar stores a new value, so that a copy of the struct keeps what it points to.
func parseScalar(into reflect.Value, text string, present bool) (err error) {
	if !present {
		into.SetZero()
		return nil
	}
	t := into.Type()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	pointer := reflect.New(t)
	if spelt, isTextual := pointer.Interface().(textual); isTextual {
		err = spelt.UnmarshalText([]byte(text))
	} else {
		err = parsePlain(pointer.Elem(), text)
	}
	if err == nil && into.Kind() == reflect.Pointer {
		into.Set(pointer)
	} else if err == nil {
		into.Set(pointer.Elem())
	}
	return err
}

func parsePlain(v reflect.Value, text string) (err error) {
	_, isNamed := v.Interface().(fmt.Stringer)
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
	case isNamed && (v.CanInt() || v.CanUint()):
		return parseConstant(v, text)
	case v.Kind() == reflect.Bool:
		truth, failure := strconv.ParseBool(text)
		v.SetBool(truth)
		err = failure
	case v.CanInt():
		number, failure := strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(number)
		err = failure
	case v.CanUint():
		number, failure := strconv.ParseUint(text, 10, v.Type().Bits())
		v.SetUint(number)
		err = failure
	default:
		number, failure := strconv.ParseFloat(text, v.Type().Bits())
		v.SetFloat(number)
		err = failure
	}
	return errors.Unwrap(err)
}

// mostConstants bounds the search for a name among the values of an integer type.
const mostConstants = 1024

// parseConstant finds the value whose String method gives a name. fmt outlives one
// that panics past the end of its table.
func parseConstant(v reflect.Value, name string) error {
	for i := range mostConstants {
		if v.Set(reflect.ValueOf(i).Convert(v.Type())); fmt.Sprint(v.Interface()) == name {
			return nil
		}
	}
	return fmt.Errorf("no %s has that name", v.Type())
}
