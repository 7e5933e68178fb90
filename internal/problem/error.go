package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// A Teller is an error that knows its own codes.
type Teller interface{ Problem() Problem }

type coded struct {
	problem Problem
	cause   error
}

func (e *coded) Error() string    { return e.problem.Error() }
func (e *coded) Unwrap() error    { return e.cause }
func (e *coded) Problem() Problem { return e.problem }

// Wrap returns an error that says p alone, and in which errors.Is and errors.As find the cause.
func Wrap(p Problem, cause error) error { return &coded{p, cause} }

// Errorf is fmt.Errorf with a code. A cause may stand at the start of the format, as "%w: ", or at
// its end, as ": %w". It keeps its own codes.
func Errorf(code, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	cause := errors.Unwrap(err)
	if own, ok := strings.CutPrefix(format, "%w: "); ok {
		return Wrap(Of(cause).Because(New(code, own, args[1:]...)), cause)
	}
	if own, ok := strings.CutSuffix(format, ": %w"); ok {
		return Wrap(New(code, own, args[:len(args)-1]...).Because(Of(cause)), cause)
	}
	return Wrap(Problem{{Text: err.Error(), Code: code, Args: formatEach(format, args)}}, cause)
}

// Of returns an error's message, with the codes of the errors that it wraps.
func Of(err error) Problem {
	var causes []error
	switch err := err.(type) { //nolint:errorlint // It takes the chain a link at a time.
	case nil:
		return nil
	case Problem:
		return err
	case Teller:
		return err.Problem()
	case interface{ Unwrap() error }:
		causes = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	default:
		if errors.Is(err, fs.ErrNotExist) {
			return Problem{{Text: fmt.Sprint(err), Code: "no_file"}}
		}
	}
	text := err.Error()
	for _, wrapped := range causes {
		cause := Of(wrapped)
		if text == cause.Error() {
			return cause
		}
		if before, ok := strings.CutSuffix(text, ": "+cause.Error()); ok {
			return Plain(before).Because(cause)
		}
		if after, ok := strings.CutPrefix(text, cause.Error()+": "); ok {
			return cause.Because(Plain(after))
		}
	}
	return Plain(text)
}
