package xmpp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"mellium.im/xmpp/stanza"
)

// Limits on what is read. Past one, the bytes are skipped and the connection goes on.
const (
	maxPayload = 8 << 20
	maxStanza  = 64 << 20
	maxDepth   = 512
	// payloadDepth is how many elements enclose a payload: iq/pubsub/items/item or message/event/items/item.
	payloadDepth = 4
)

var (
	errPayloadSize  = fmt.Errorf("the payload is larger than the limit of %d MiB", maxPayload>>20)
	errPayloadDepth = fmt.Errorf("the payload is nested deeper than the limit of %d", maxDepth)
	errStanzaSize   = fmt.Errorf("the answer is larger than the limit of %d MiB", maxStanza>>20)
	errStanzaDepth  = fmt.Errorf("the answer is nested deeper than the limit of %d", maxDepth)
)

// A frame is one stanza, with its items' payloads cut out and their indexes left in their place.
//
// Mellium's receive loop has no limits, and ends the session on XML that servers pass on: an
// element of the stream namespace, or a name that encoding/xml does not know. Finding the ends
// of elements by their brackets alone keeps a stranger's payload from costing more than itself.
type frame struct {
	envelope part
	payloads []part
	size     int
	// head is the stanza's own tag, once the screen has read it.
	head stanza.IQ
}

// A part holds bytes, or the limit that they went past.
type part struct {
	xml []byte
	err error
}

type framer struct {
	r       *bufio.Reader
	frame   *frame
	payload *part // the one being read, if any
	depth   int
}

// readFrame returns the next stanza, or io.EOF at the end of the stream.
func readFrame(r *bufio.Reader) (*frame, error) {
	f := framer{r: r, frame: new(frame)}
	for {
		if err := f.text(); err != nil {
			return nil, err
		}
		if err := f.markup(); err != nil {
			return nil, err
		}
		if f.depth == 0 && f.frame.size > 0 {
			return f.frame, nil
		}
	}
}

func (f *framer) keep(b []byte) {
	f.frame.size += len(b)
	if f.frame.size > maxStanza {
		f.frame.envelope.err, f.frame.payloads = errStanzaSize, nil
	}
	switch p := f.payload; {
	case f.frame.envelope.err != nil:
	case p == nil:
		f.frame.envelope.xml = append(f.frame.envelope.xml, b...)
	case p.err != nil || len(p.xml)+len(b) > maxPayload:
		f.frame.size -= len(b)
		if p.err == nil {
			f.drop(errPayloadSize)
		}
	default:
		p.xml = append(p.xml, b...)
	}
}

func (f *framer) drop(cause error) {
	f.frame.size -= len(f.payload.xml)
	*f.payload = part{err: cause}
}

// text reads up to the next angle bracket, which it leaves unread. Text directly in a stanza
// is dropped: it means nothing, and mellium panics on it.
func (f *framer) text() error {
	for {
		b, err := f.r.ReadSlice('<')
		if f.depth > 1 {
			f.keep(bytes.TrimSuffix(b, []byte("<")))
		}
		if err == nil {
			return f.r.UnreadByte()
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// markup reads one tag, CDATA section, comment or processing instruction.
// A stream may not hold the last two, so they are kept only in a payload.
func (f *framer) markup() error {
	head, err := f.r.Peek(3)
	if err != nil {
		return err
	}
	switch {
	case head[1] == '/':
		if f.depth == 0 {
			return io.EOF
		}
		if f.depth--; f.depth < payloadDepth && f.payload != nil {
			f.endPayload()
		}
		return f.through(">", true)
	case head[1] == '?':
		return f.through("?>", f.payload != nil)
	case head[1] == '!' && head[2] == '[':
		return f.through("]]>", f.depth > 1)
	case head[1] == '!':
		return f.through("-->", f.payload != nil)
	}
	isItem := f.depth == payloadDepth-1 && f.atItem()
	empty, err := f.startTag()
	if err != nil || empty {
		return err
	}
	switch f.depth++; {
	case isItem:
		f.payload = new(part)
	case f.payload != nil && f.depth > payloadDepth+maxDepth:
		f.drop(errPayloadDepth)
	case f.payload == nil && f.depth > maxDepth:
		f.frame.envelope.err = errStanzaDepth
	}
	return nil
}

// atItem reports whether the next tag is an item's. Within a stanza, looking ahead cannot wait long.
func (f *framer) atItem() bool {
	head, _ := f.r.Peek(len("<item "))
	rest, ok := bytes.CutPrefix(head, []byte("<item"))
	return ok && bytes.ContainsAny(rest, " \t\r\n>")
}

func (f *framer) endPayload() {
	p := *f.payload
	f.payload = nil
	f.keep(strconv.AppendInt(nil, int64(len(f.frame.payloads)), 10))
	if f.frame.envelope.err == nil {
		f.frame.payloads = append(f.frame.payloads, p)
	}
}

// startTag reads a tag, whose attribute values may hold closing brackets.
func (f *framer) startTag() (empty bool, err error) {
	var quote, previous byte
	err = f.scan(true, func(c byte) bool {
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
		empty, previous = previous == '/', c
		return quote == 0
	})
	return empty, err
}

// through reads up to and including end, which is at most three bytes and ends with a closing bracket.
func (f *framer) through(end string, keep bool) error {
	var tail [3]byte
	return f.scan(keep, func(c byte) bool {
		tail = [3]byte{tail[1], tail[2], c}
		return string(tail[len(tail)-len(end):]) == end
	})
}

// scan shows each byte to mayEnd, up to the first closing bracket for which that is true.
func (f *framer) scan(keep bool, mayEnd func(byte) bool) error {
	for {
		b, err := f.r.ReadSlice('>')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		if keep {
			f.keep(b)
		}
		for _, c := range b {
			if mayEnd(c) && c == '>' {
				return nil
			}
		}
	}
}
