package view

import "sync/atomic"

// A Memo holds a rendered Line for all the lists that have it. These are functions and not
// methods, which would be part of the theme contract.
type Memo struct{ html atomic.Pointer[string] }

// SetMemo says that all lines with this memo are equal.
func SetMemo(l *Line, m *Memo) { l.memo = m }

// RenderOnce returns what render has returned for an equal line, or else calls it.
func RenderOnce(l *Line, render func() (string, error)) (string, error) {
	if l.memo == nil {
		return render()
	}
	if html := l.memo.html.Load(); html != nil {
		return *html, nil
	}
	html, err := render()
	if err == nil {
		l.memo.html.Store(&html)
	}
	return html, err
}
