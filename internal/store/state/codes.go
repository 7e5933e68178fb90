package state

import (
	"slices"

	"github.com/vesper-planet/vesper/internal/problem"
)

// Say returns a problem in English, for one of the source's fields, and keeps its codes.
func (s *Source) Say(p problem.Problem) string {
	message := p.Error()
	if slices.ContainsFunc(p, func(c problem.Clause) bool { return c.Code != "" }) {
		s.Codes = slices.DeleteFunc(slices.Clone(s.Codes), func(old problem.Problem) bool { return old.Error() == message })
		s.Codes = append(s.Codes, p)
		slices.SortFunc(s.Codes, problem.Compare)
	}
	return message
}

// Coded returns a message from one of the source's fields with its codes, if it has any.
func (s *Source) Coded(message string) problem.Problem {
	for _, p := range s.Codes {
		if p.Error() == message {
			return p
		}
	}
	return problem.Plain(message)
}

// PruneCodes forgets the codes of the messages that no field holds any more.
func (s *Source) PruneCodes() {
	s.Codes = slices.DeleteFunc(slices.Clone(s.Codes), func(p problem.Problem) bool {
		message := p.Error()
		return message != s.Error && message != s.Postponed && !slices.Contains(s.Problems, message) &&
			(s.Suspect == nil || message != s.Suspect.Reason) &&
			!slices.ContainsFunc(s.Held, func(h Held) bool { return message == h.Reason })
	})
}
