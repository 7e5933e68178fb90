package config

import "testing"

func TestDirectTLSServer(t *testing.T) {
	for given, want := range map[string]string{
		"xmpps://chat.example:443": "xmpps://chat.example:443",
		"XMPPS://chat.example/":    "xmpps://chat.example:5223",
		"xmpps://[::1]":            "xmpps://[::1]:5223",
	} {
		equal(t, loadText(t, head+"xmpp_server = "+given).Planet.XMPPServer, want)
	}
}
