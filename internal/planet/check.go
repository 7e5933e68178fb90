package planet

import (
	"errors"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/splice"
)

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
	p := &Planet{Config: c, options: o, filters: newFilterSet(c.Planet.FilterTimeout)}
	errs := []error{configErr}
	for _, source := range c.Sources {
		p.filters.of(source)
	}
	if problems := p.filters.problems(); len(problems) > 0 {
		errs = append(errs, problems)
	}
	if splicer, err := splice.New(p.spliceOptions()); err != nil {
		errs = append(errs, config.Problems{{Pos: c.Theme.Pos, Message: err.Error()}})
	} else {
		errs = append(errs, splicer.Check()...)
	}
	if all := errors.Join(errs...); IsConfigError(all) {
		return all
	}
	return err
}
