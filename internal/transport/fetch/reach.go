package fetch

import "strings"

// Stranger is a Request's From for an address that comes from outside, and from no document.
// It names no host, so it can never lead to a private address.
const Stranger = "about:stranger"

// RefusedAsPrivate reports whether a failure, kept as text, is that of a private address.
func RefusedAsPrivate(message string) bool { return strings.Contains(message, errPrivate.Error()) }
