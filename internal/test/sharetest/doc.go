// Package sharetest holds the tests and benchmarks in which vesper binaries share resources
// through real XMPP servers. It has no code of its own.
package sharetest
