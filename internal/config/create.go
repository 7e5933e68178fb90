package config

import (
	"errors"
	"fmt"
	"os"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

const starter = `# A Vesper planet. "vesper check" finds the mistakes in this file.

[Planet]
name = %s
# Where the site will be. Its feeds need this.
%s

# description = What the planet is about
# owner_name = Who runs it
# timezone = Europe/Berlin
# locale = de_DE
# logo = logo.svg
# accent_color = #0b6e4f

# A newly added feed brings only its newest posts to the front page.
new_feed_items = 5
# A source that has not posted for this many days is marked inactive.
activity_threshold = 365

# Each source is a section, named by its address. "vesper add URL" appends one.
`

// Create writes a starter config. It fails if the file exists.
func Create(file, name, link string) error {
	linkLine := "# link = https://planet.example.org/"
	if link != "" {
		if !isWebAddress(link) || !isPrintable(link) {
			return fmt.Errorf("%q is not an address such as https://planet.example.org/", link)
		}
		linkLine = "link = " + link
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, starter, escapeName(name, ini.Parse(file, nil).Edit()), linkLine)
	return errors.Join(err, f.Close())
}
