package sanitize_test

import (
	"fmt"
	"log"

	"github.com/vesper-planet/vesper/sanitize"
)

func ExampleHTML() {
	safe, err := sanitize.HTML(
		`<p onclick="steal()">See <a href="../tools/">this</a><a href="#fn1">¹</a><p id="fn1">A note.</div>`,
		sanitize.Options{Base: "https://blog.example/2025/box/", IDPrefix: "box-"},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(safe)
	// Output: <p>See <a href="https://blog.example/2025/tools/">this</a><a href="#box-fn1">¹</a></p><p id="box-fn1">A note.</p>
}

func ExampleInline() {
	fmt.Println(sanitize.Inline(`<h1>Why <a href="/go"><code>defer</code></a><br>runs last`, ""))
	// Output: Why <code>defer</code> runs last
}

func ExampleText() {
	fmt.Println(sanitize.Text(`<p>Salt &amp; pepper</p><p>to taste</p>`))
	// Output: Salt & pepper to taste
}

func ExampleURL() {
	fmt.Println(sanitize.URL("post?id=7&utm_source=feed", "https://blog.example/feed.xml"))
	// Output: https://blog.example/post?id=7
}
