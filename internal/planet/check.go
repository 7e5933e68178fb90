package planet

import (
	"errors"
	"slices"
	"sync"

	"github.com/vesper-planet/vesper/internal/config"
)

// A problemList gathers problems, each once. It is safe for concurrent use.
type problemList struct {
	mu   sync.Mutex
	list config.Problems
}

func (l *problemList) add(p config.Problem) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.list, p) {
		l.list = append(l.list, p)
	}
}

func (l *problemList) all() config.Problems {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.list)
}

// Check returns all that is wrong with the config and the theme, without going online.
func (p *Planet) Check() (errs []error, warnings []config.Problem) {
	return p.Splicer.Check(), append(p.AllWarnings(), p.missingFaces()...)
}

// Warnings returns the faults of a config that is in use all the same.
func (p *Planet) Warnings() []config.Problem {
	return slices.DeleteFunc(append(p.AllWarnings(), p.missingFaces()...), func(w config.Problem) bool { return w.Harmless })
}

// AllWarnings is Warnings with the harmless ones, and without a look for faces on disk.
func (p *Planet) AllWarnings() []config.Problem {
	return slices.Concat(p.Config.Warnings, p.warnings.all(), p.filters.warnings.all())
}

// IsConfigError reports whether err is the fault of a config.
func IsConfigError(err error) bool {
	_, ok := errors.AsType[config.Problems](err)
	return ok
}

// Diagnose returns all that is wrong with a planet that Open refuses with err, where Open stops
// at the first of the config, the filters and the theme that has a fault.
func Diagnose(o Options, err error) error {
	if !IsConfigError(err) {
		return err
	}
	c, configErr := config.Load(o.Configs...)
	if c == nil {
		return err
	}
	p := newPlanet(c, o)
	errs := []error{configErr, p.readFilters(), p.readTheme()}
	if p.Splicer != nil {
		errs = append(errs, p.Splicer.Check()...)
	}
	if all := errors.Join(errs...); IsConfigError(all) {
		return all
	}
	return err
}
