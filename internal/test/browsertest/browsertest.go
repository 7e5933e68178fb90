// Package browsertest drives headless Chromium for tests.
//
// Start at New. The browser reaches only 127.0.0.1 and files. Every method fails the test if it
// cannot do its job, and a test is skipped where Chromium is missing.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// stepTimeout is how long one step may take on a busy machine.
const stepTimeout = time.Minute

// A Tab is a browser with one tab.
type Tab struct {
	t   testing.TB
	ctx context.Context
	log *eventLog
}

// New starts a browser, 1280 by 800 and light, that ends with the test.
func New(t testing.TB) *Tab {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testenv.Need(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// Chromium refuses to start its sandbox as root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)

	tab := &Tab{t: t, ctx: ctx, log: &eventLog{}}
	if err := chromedp.Listen(ctx, tab.log.add); err != nil {
		t.Fatalf("starting the browser: %v", err)
	}
	tab.Resize(1280, 800)
	tab.Dark(false)
	return tab
}

func run[T any](tab *Tab, what string, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, stepTimeout)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatalf("%.200s: %v", what, err)
	}
	return result
}

func (tab *Tab) check(_ any, err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

// Open loads a page.
func (tab *Tab) Open(address string) {
	tab.t.Helper()
	run(tab, "opening "+address, chromedp.Navigate(address))
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
// The page's Content-Security-Policy does not apply to it.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return run(tab, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Leave runs a script that leads to another page, and returns once that page has loaded. Eval cannot
// do this, since the old page may be gone before it has answered.
func (tab *Tab) Leave(script string) {
	tab.t.Helper()
	from := Eval[string](tab, "location.href")
	ctx, cancel := context.WithTimeout(tab.ctx, stepTimeout)
	defer cancel()
	// A script that fails goes nowhere, which the wait reports.
	_, _ = chromedp.Run(ctx, chromedp.Evaluate[bool](script+"; true"))
	tab.Wait(fmt.Sprintf("location.href !== %q", from))
}

// Wait returns once an expression is true in a page that has loaded. It outlasts a navigation.
func (tab *Tab) Wait(expression string) {
	tab.t.Helper()
	tab.WaitEarly(`document.readyState === "complete" && (` + expression + `)`)
}

// WaitEarly is Wait for a page that may still be loading.
func (tab *Tab) WaitEarly(expression string) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, stepTimeout/3)
	defer cancel()
	for {
		done, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`!!(`+expression+`)`))
		if done {
			return
		}
		if ctx.Err() != nil {
			tab.t.Fatalf("waiting for %s: %v", expression, err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// Press types keys into whatever has the focus.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	run(tab, "pressing "+keys, chromedp.KeyEvent(keys))
}

// Click clicks the first element that a CSS selector matches, once it is visible.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	run(tab, "clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Resize sets the viewport, in CSS pixels.
func (tab *Tab) Resize(width, height int) {
	tab.t.Helper()
	run(tab, "resizing", chromedp.EmulateViewport(int64(width), int64(height)))
}

// Dark sets whether the reader prefers a dark page.
func (tab *Tab) Dark(dark bool) {
	tab.t.Helper()
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	tab.check(chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}}))
}

// Zone sets the reader's time zone.
func (tab *Tab) Zone(name string) {
	tab.t.Helper()
	tab.check(chromedp.Call(tab.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: name}))
}

// DisableScripts keeps pages from running any script of their own.
func (tab *Tab) DisableScripts() {
	tab.t.Helper()
	tab.check(chromedp.Call(tab.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
}

// Screenshot returns the viewport as a PNG.
func (tab *Tab) Screenshot() []byte {
	tab.t.Helper()
	return run(tab, "taking a screenshot", chromedp.CaptureScreenshot())
}
