package fetch

import "errors"

// IsRefusal reports whether a request failed by one of the client's own rules: on private
// addresses, on files, or on size.
func IsRefusal(err error) bool {
	return errors.Is(err, errPrivate) || errors.Is(err, errRemoteToFile) || IsTooLarge(err)
}

// IsTooLarge reports whether a body went past the request's MaxSize.
func IsTooLarge(err error) bool {
	_, ok := errors.AsType[sizeError](err)
	return ok
}
