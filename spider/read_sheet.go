package spider

import (
	"context"

	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/spider/internal/sheet"
)

// readSheet parses a spreadsheet of events.
func (r *reader) readSheet(_ context.Context, at location, response *fetch.Response) error {
	if err := sheet.RefuseWorkbook(response.Body); err != nil {
		return err
	}
	b, err := sheet.Parse(r.mask.text(charset.Document(response.Body, response.ContentType)))
	if err != nil {
		return err
	}
	r.accept(at, response)
	r.out.contact.Kind, r.out.batch = state.Sheet, &b
	return nil
}
