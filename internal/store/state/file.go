package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"

	"github.com/vesper-planet/vesper/atomstore"
)

// A DamageError says that a state file does not hold what it should.
type DamageError struct {
	Name string
	Err  error
}

func (e *DamageError) Error() string { return fmt.Sprintf("state/%s is damaged: %v", e.Name, e.Err) }

// Read decodes a state file. The result is never nil: it is zero for a missing file, and with an error.
func Read[T any](store *atomstore.Store, name string) (*T, error) {
	data, err := File(store, name)
	if err != nil || data == nil {
		return new(T), err
	}
	value := new(T)
	if err := json.Unmarshal(data, value); err != nil {
		return new(T), &DamageError{name, err}
	}
	return value, nil
}

// Write stages a state file.
func Write[T any](change *atomstore.Change, name string, value *T) error {
	data, err := encode(name, value)
	if err != nil {
		return err
	}
	return SetFile(change, name, data)
}

// Update is Write, but leaves alone a file that would not change.
func Update[T any](store *atomstore.Store, change *atomstore.Change, name string, value *T) error {
	data, err := encode(name, value)
	if err != nil {
		return err
	}
	return UpdateData(store, change, name, data)
}

// UpdateData is Update for a file that is encoded already.
func UpdateData(store *atomstore.Store, change *atomstore.Change, name string, data []byte) error {
	if old, err := File(store, name); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return SetFile(change, name, data)
}

func encode[T any](name string, value *T) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("state/%s: %w", name, err)
	}
	return append(data, '\n'), nil
}

// Save writes a state file in a commit of its own.
func Save[T any](w *atomstore.Writer, name string, value *T) error {
	change := w.Change("")
	if err := Write(change, name, value); err != nil {
		return err
	}
	return w.Commit(change)
}

// DamagedFolder holds the files that have been set aside.
const DamagedFolder = "damaged"

// SetAside stages a copy of a damaged file in DamagedFolder.
func SetAside(store *atomstore.Store, change *atomstore.Change, name string) error {
	data, err := File(store, name)
	if err != nil {
		return err
	}
	return SetFile(change, DamagedFolder+"/"+path.Base(name)+".bad", append([]byte{}, data...))
}

// Tolerate returns nil for a *DamageError, for callers that can do without the file.
func Tolerate(err error) error {
	if _, damaged := err.(*DamageError); damaged { //nolint:errorlint // Read does not wrap it.
		return nil
	}
	return err
}
