package digest

import (
	"reflect"
	"time"
)

// Fields returns the sum of all that a value holds, without writing it out first. It panics on
// what is not a struct, slice, pointer, string, integer, boolean or time.
func Fields[T any](value *T) Sum { return Sum(0).value(reflect.ValueOf(value)) }

var timeType = reflect.TypeFor[time.Time]()

func (s Sum) value(v reflect.Value) Sum {
	switch {
	case v.Kind() == reflect.String:
		return s.Text(v.String())
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			s = s.value(v.Index(i))
		}
		return s.Add(uint64(v.Len()))
	case v.Type() == timeType:
		t, _ := reflect.TypeAssert[time.Time](v)
		return s.Add(uint64(t.Unix())).Add(uint64(t.Nanosecond()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			s = s.value(v.Field(i))
		}
		return s
	case v.IsZero():
		return s.Add(0)
	case v.Kind() == reflect.Pointer:
		return s.Add(1).value(v.Elem())
	case v.Kind() == reflect.Bool:
		return s.Add(1)
	case v.CanInt():
		return s.Add(uint64(v.Int()))
	default:
		return s.Add(v.Uint())
	}
}
