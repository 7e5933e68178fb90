package xmpp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"mellium.im/xmpp/jid"
	"mellium.im/xmpp/stanza"
	streams "mellium.im/xmpp/stream"
)

// A screen is what mellium reads after the login: the envelopes of the frames that it can take,
// without the answers that come from another than was asked. Mellium matches an answer by its ID alone.
type screen struct {
	r        *bufio.Reader
	self     jid.JID
	fail     func(error)
	expected sync.Map // by the ID of the request

	// current is the frame that mellium is reading. Only the goroutine of Serve may use it.
	current *frame
	unread  bytes.Reader
}

// expected is the answer that a request waits for.
type expected struct {
	from   jid.JID
	abort  context.CancelCauseFunc
	answer atomic.Pointer[frame]
}

func (s *screen) ReadByte() (byte, error) {
	for s.unread.Len() == 0 {
		f, err := readFrame(s.r)
		if err == nil && s.admit(f) {
			s.current = f
			s.unread.Reset(f.envelope.xml)
		} else if err == nil && f.head.XMLName.Local == "error" {
			err = f.refusal()
		}
		if err != nil {
			s.fail(err)
			return 0, err
		}
	}
	return s.unread.ReadByte()
}

// admit reports whether mellium is to read a frame. An answer that it is not to read fails its request.
func (s *screen) admit(f *frame) bool {
	err := cmp.Or(f.envelope.err, f.check())
	if f.head.From.String() == "" {
		f.head.From = s.self
	}
	if f.head.XMLName.Local != "iq" || f.head.Type == stanza.GetIQ || f.head.Type == stanza.SetIQ {
		return err == nil
	}
	value, _ := s.expected.Load(f.head.ID)
	want, ok := value.(*expected)
	from := f.head.From
	if !ok || !from.Equal(want.from) && (want.from.String() != "" || !from.Equal(s.self) && !from.Equal(s.self.Domain())) {
		return false
	}
	if err != nil {
		want.abort(err)
		return false
	}
	return want.answer.CompareAndSwap(nil, f)
}

// check reads the frame's head, and finds in its envelope what would end mellium's session.
func (f *frame) check() error {
	d := xml.NewDecoder(bytes.NewReader(f.envelope.xml))
	for first := true; ; first = false {
		token, err := d.Token()
		start, ok := token.(xml.StartElement)
		if ok && first {
			err = f.readHead(start)
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("the answer is malformed: %w", err)
		case start.Name.Space == streams.NS || start.Name.Space == "stream":
			return errors.New("the answer is malformed: it holds an element of the stream")
		}
	}
}

func (f *frame) readHead(start xml.StartElement) error {
	// Mellium takes an attribute such as x:from, which the server has not checked, for the real one.
	if slices.ContainsFunc(start.Attr, func(a xml.Attr) bool {
		return a.Name.Space != "" && slices.Contains([]string{"from", "to", "id", "type"}, a.Name.Local)
	}) {
		return errors.New("its address is ambiguous")
	}
	head, err := stanza.NewIQ(start)
	if err == nil {
		f.head = head
	}
	return err
}
