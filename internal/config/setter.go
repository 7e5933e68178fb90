package config

// option says where one key may stand and what it does there. A key that is not
// in the table is free: it only reaches the templates.
type option struct {
	fallback string // the default, as a user would write it
	planet   setter[Planet]
	source   setter[Source]
	template setter[Template]

	inherited bool   // sources take it from [Planet]
	display   bool   // a remote reading list may set it
	layout    bool   // an option of [Planet] that is read before the others, to find files
	wasFree   bool   // older configs have it as a free key, so a value that makes no sense may not stop a run
	ignored   string // why it has no effect
}

// A setter parses a value into its field.
type setter[S any] func(*loader, *S, value)

// A parser's error says what it expected. It may also report problems itself.
type parser[T any] func(*loader, value) (T, error)

func set[S, T any](parse parser[T], field func(*S) *T) setter[S] {
	return func(l *loader, s *S, v value) {
		parsed, err := parse(l, v)
		switch {
		case err == nil:
			*field(s) = parsed
		case v.borrowed:
			l.fail(v.Pos, "", "%s: %v", v.Key, err)
		case options[v.Key].wasFree && !l.inList:
			l.warn(v.Pos, "", "%s: %v, not %q, so it only reaches the templates", v.Key, err, firstLine(v))
		default:
			l.fail(v.Pos, continuationHint(v), "%s: %v, not %q", v.Key, err, firstLine(v))
		}
	}
}

// apply runs a setter. An empty value stands for the option's default.
func (run setter[S]) apply(l *loader, s *S, v value) {
	if run == nil {
		return
	}
	if fallback := options[v.Key].fallback; v.text == "" && fallback != "" {
		v = literal(v.Key, fallback, v.Pos)
	}
	run(l, s, v)
}

func (o option) forPlanet() bool { return o.planet != nil || o.inherited || o.layout }
