package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
)

// A Group names a file that holds several small records, the fields of the struct T. It is a JSON
// object with a line for each, so that damage costs only the records that it touches. There is no
// file while all are empty.
type Group[T any] string

// Read returns the records, less any that are damaged. The result is never nil.
func (g Group[T]) Read(store *atomstore.Store) (*T, error) {
	value, err := g.read(store)
	return value, Tolerate(err)
}

func (g Group[T]) read(store *atomstore.Store) (*T, error) {
	value, damage := Read[T](store, string(g))
	if damage == nil || Tolerate(damage) != nil {
		return value, damage
	}
	data, err := File(store, string(g))
	if err != nil {
		return value, err
	}
	for line := range bytes.Lines(data) {
		if record := fmt.Appendf(nil, "{%s}", bytes.TrimRight(line, ",\r\n")); json.Unmarshal(record, new(T)) == nil {
			_ = json.Unmarshal(record, value) // it has just been decoded
		}
	}
	return value, damage
}

// Stage writes records that were read under the same lock, unless the file has them already.
// A commit may stage a file only once.
func (g Group[T]) Stage(store *atomstore.Store, change *atomstore.Change, value *T) error {
	var lines [][]byte
	for field, record := range reflect.ValueOf(value).Elem().Fields() {
		if record.IsZero() || (record.Kind() == reflect.Map || record.Kind() == reflect.Slice) && record.Len() == 0 {
			continue
		}
		data, err := json.Marshal(record.Interface())
		if err != nil {
			return fmt.Errorf("state/%s: %w", g, err)
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		lines = append(lines, fmt.Appendf(nil, "%q:%s", name, data))
	}
	if lines != nil {
		return UpdateData(store, change, string(g), fmt.Appendf(nil, "{\n%s\n}\n", bytes.Join(lines, []byte(",\n"))))
	}
	if old, err := File(store, string(g)); old == nil {
		return err
	}
	return SetFile(change, string(g), nil)
}

// Save is Stage, in a commit of its own.
func (g Group[T]) Save(w *atomstore.Writer, value *T) error {
	change := w.Change("")
	if err := g.Stage(w.Store, change, value); err != nil {
		return err
	}
	return w.Commit(change)
}

// Edit reads the records, has them changed, and saves them.
func (g Group[T]) Edit(w *atomstore.Writer, edit func(*T)) error {
	value, err := g.Read(w.Store)
	if err != nil {
		return err
	}
	edit(value)
	return g.Save(w, value)
}

// A Mendable is a [Group] of any type.
type Mendable interface {
	// Check returns a *DamageError for a file that is damaged.
	Check(*atomstore.Store) error
	// Mend stages the file with the records that can still be read.
	Mend(*atomstore.Store, *atomstore.Change) error
}

// Check implements [Mendable].
func (g Group[T]) Check(store *atomstore.Store) error {
	_, err := g.read(store)
	return err
}

// Mend implements [Mendable].
func (g Group[T]) Mend(store *atomstore.Store, change *atomstore.Change) error {
	value, err := g.Read(store)
	if err != nil {
		return err
	}
	return g.Stage(store, change, value)
}
