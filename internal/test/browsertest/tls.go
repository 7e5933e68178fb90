package browsertest

import (
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"
)

// AcceptSelfSigned lets the tab open a test's own TLS server.
func (tab *Tab) AcceptSelfSigned() {
	tab.t.Helper()
	tab.check(chromedp.Call(tab.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true}))
}
