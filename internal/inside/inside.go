// Package inside lets Vesper's own packages reach what the public ones do not export.
//
// A public package registers, for one of its types, a view with further methods. An internal
// package states the methods that it needs as an interface, and asks for the view of a value.
// It cannot be done with imports alone: the internal package needs the public one's types.
package inside

import "reflect"

var views = map[reflect.Type]func(any) any{}

// Register says how a T is viewed. It may be called only from an init function.
func Register[T, View any](view func(T) View) {
	views[reflect.TypeFor[T]()] = func(v any) any { return view(v.(T)) }
}

// Of returns the view of a value. It panics if there is none with those methods.
func Of[View any](v any) View { return views[reflect.TypeOf(v)](v).(View) }
