// Package digest sums up what a page is made from, so that it is rendered again only when that
// has changed. A digest is no defence against an attacker, and is not stable between versions.
package digest

import (
	"encoding/json"
	"math/bits"

	"github.com/zeebo/xxh3"
)

// A Sum is a digest. Adding to it depends on the order.
type Sum uint64

// Add returns the sum with a number added.
func (s Sum) Add(n uint64) Sum {
	hi, lo := bits.Mul64(uint64(s)^0xa0761d6478bd642f, n^0xe7037ed1a0b428db)
	return Sum(hi ^ lo ^ bits.RotateLeft64(uint64(s), 17) ^ n)
}

// Text returns the sum with strings added.
func (s Sum) Text(texts ...string) Sum {
	for _, text := range texts {
		s = s.Add(xxh3.HashString(text))
	}
	return s
}

// Of returns the sum of a value's exported fields. It panics if JSON cannot hold them.
func Of[T any](value T) Sum {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return Sum(xxh3.Hash(data))
}
