package upgrade

import (
	"encoding/json"

	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Format 1 kept a problem as its English.

func (u *upgrade) upgradeHosts(states *state.Sources) error {
	old, err := state.Read[struct {
		Hosts map[string]struct{ Cause string }
	}](u.w.Store, state.SourcesFile)
	for name, was := range old.Hosts {
		if host := states.Hosts[name]; was.Cause != "" {
			host.Cause = problem.Plain(was.Cause)
			states.Hosts[name] = host
		}
	}
	return state.Tolerate(err)
}

// upgradeMemo rewrites the problems of a registry's documents, and leaves all else to the memo's reader.
func upgradeMemo(memo json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	var documents []map[string]json.RawMessage
	if json.Unmarshal(memo, &fields) != nil || json.Unmarshal(fields["documents"], &documents) != nil {
		return memo
	}
	for _, document := range documents {
		var texts []string
		if json.Unmarshal(document["problems"], &texts) != nil {
			continue
		}
		problems := make([]problem.Problem, len(texts))
		for i, text := range texts {
			problems[i] = problem.Plain(text)
		}
		delete(document, "problems")
		document["troubles"], _ = json.Marshal(problems) // none of these can fail
	}
	fields["documents"], _ = json.Marshal(documents)
	memo, _ = json.Marshal(fields)
	return memo
}
