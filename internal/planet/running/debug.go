package running

import (
	"bytes"
	"context"
	"os"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/store/disk"
)

// writeDebug writes the document that stylesheets get to the working folder, as Venus did.
func writeDebug(ctx context.Context, p *planet.Planet) error {
	site, err := p.Site(ctx)
	if err != nil {
		return err
	}
	doc, err := site.VenusDocument()
	if err != nil {
		return err
	}
	return disk.Replace(debugFile, doc)
}

const debugFile = "debug.atom"

// HasDebugFile reports whether the working folder has the document that Steps.Debug writes.
func HasDebugFile(p *planet.Planet) bool {
	data, _ := os.ReadFile(debugFile) // one that cannot be read is not ours
	return bytes.Contains(data, []byte("<planet:source"))
}
