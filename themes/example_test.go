package themes_test

import (
	"fmt"
	"io/fs"
	"log"

	"github.com/vesper-planet/vesper/themes"
)

func ExampleOpen() {
	for _, name := range themes.Names() {
		files, err := themes.Open(name)
		if err != nil {
			log.Fatal(err)
		}
		sheets, _ := fs.Glob(files, "assets/*.css")
		fmt.Println(name, sheets)
	}
	_, err := themes.Open("fancy")
	fmt.Println(err)
	// Output:
	// default [assets/calendar-lists.css assets/calendar.css assets/embed.css assets/posts.css assets/search.css assets/style.css]
	// compact [assets/compact.css]
	// no theme "fancy": the built-in themes are default, compact
}
