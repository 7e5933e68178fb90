package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// A Removed is a section that was taken out of a config, and can be put back. It waits in a file
// beside that config and not in the store, since it may hold a password.
type Removed struct {
	// Address is its name without credentials.
	Address, Name, Link string
	Formerly            []string
}

func removedFile(config string) string { return config + ".removed" }

// ListRemoved returns the sections that wait beside the files, the last to be removed first.
func ListRemoved(files []string) (all []Removed, _ error) {
	for _, path := range files {
		f, err := readRemoved(path)
		if err != nil {
			return nil, err
		}
		for _, s := range slices.Backward(f.Sections) {
			r := Removed{Address: publicAddress(f.Address(s))}
			if r.Address == "" || slices.ContainsFunc(all, func(other Removed) bool { return other.Address == r.Address }) {
				continue
			}
			for _, v := range s.Values {
				switch v.Key {
				case "name", "title":
					r.Name = readName(v.Text())
				case "link":
					r.Link = unquote(v.Text())
				case "formerly":
					r.Formerly, _ = formerAddresses(nil, newValue(v, false)) // it refuses nothing
				}
			}
			all = append(all, r)
		}
	}
	return all, nil
}

// readRemoved takes a missing file for an empty one.
func readRemoved(config string) (*ini.File, error) {
	data, err := os.ReadFile(removedFile(config))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return ini.Parse(removedFile(config), data), err
}

// SetAside is [RemoveSource] for a source that [PutBack] may restore.
func SetAside(files []string, address string) error {
	if err := ForgetRemoved(files, address); err != nil {
		return err
	}
	for _, path := range files {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		from := ini.Parse(path, data)
		if sectionsOf(from, address) == nil {
			continue
		}
		if err := createRemoved(path, from.Pluto); err != nil {
			return err
		}
		if err := copySections(from, removedFile(path), address); err != nil {
			return err
		}
	}
	return RemoveSource(files, address)
}

// createRemoved gives the file the mode and the owner of its config.
func createRemoved(config string, pluto bool) error {
	info, err := os.Stat(config)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(removedFile(config), os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o200)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	keepOwner(f, info)
	head := "# What vesper remove has taken out of the config, for vesper remove --undo.\n"
	if pluto {
		head += "title = Removed\n"
	}
	_, err = f.WriteString(head)
	return errors.Join(err, f.Close())
}

// PutBack appends a source's sections to the files that they were in. It fails with [ErrNotFound] if none waits.
func PutBack(files []string, address string) error {
	found := false
	for _, path := range files {
		from, err := readRemoved(path)
		if sectionsOf(from, address) != nil {
			found, err = true, copySections(from, path, address)
		}
		if err != nil {
			return err
		}
	}
	if !found {
		return fmt.Errorf("%s is %w", address, ErrNotFound)
	}
	return ForgetRemoved(files, address)
}

func copySections(from *ini.File, to, address string) error {
	_, err := edit([]string{to}, func(_ *ini.File, e *ini.Editor) bool {
		for i, s := range sectionsOf(from, address) {
			appendSection(e, i == 0)
			e.AppendFrom(from, s)
		}
		return true
	})
	return err
}

// ForgetRemoved deletes a source's sections that wait, and a file that is then left with none.
func ForgetRemoved(files []string, address string) error {
	for _, path := range files {
		f, err := readRemoved(path)
		own := sectionsOf(f, address)
		switch others := slices.DeleteFunc(slices.Clone(f.Sections), func(s ini.Section) bool { return s.Name == "" }); {
		case own == nil:
		case len(own) == len(others):
			err = os.Remove(f.Name)
		default:
			_, err = edit([]string{f.Name}, func(f *ini.File, e *ini.Editor) bool {
				for _, s := range sectionsOf(f, address) {
					for line := s.Pos.Line; line <= s.LastLine() || line <= e.Len() && e.IsEmpty(line); line++ {
						e.Delete(line)
					}
				}
				return true
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
