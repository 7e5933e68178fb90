//go:build !linux

package disk

import "errors"

const canFlushAll = false

func flushAll(string) error { return errors.ErrUnsupported }
