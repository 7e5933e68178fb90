package browsertest

import (
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
)

type eventLog struct {
	mu               sync.Mutex
	errors, requests []string
}

func (l *eventLog) add(event any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		text := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			text += " " + thrown.Description
		}
		l.errors = append(l.errors, text)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" && len(e.Args) > 0 {
			l.errors = append(l.errors, fmt.Sprintf("console.error: %s%s", e.Args[0].Value, e.Args[0].Description))
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			l.errors = append(l.errors, e.Entry.Text+" "+e.Entry.URL)
		}
	case *network.EventRequestWillBeSent:
		l.requests = append(l.requests, e.Request.URL)
	}
}

// Errors returns the console's errors since the last call: exceptions, files that failed to load,
// and whatever the Content-Security-Policy refused.
func (tab *Tab) Errors() []string { return tab.take(&tab.log.errors) }

// Requests returns the addresses that pages have asked for since the last call.
func (tab *Tab) Requests() []string { return tab.take(&tab.log.requests) }

func (tab *Tab) take(list *[]string) []string {
	tab.t.Helper()
	// Events that the page has sent arrive before the answer to this.
	Eval[bool](tab, "true")
	tab.log.mu.Lock()
	defer tab.log.mu.Unlock()
	taken := *list
	*list = nil
	return taken
}
