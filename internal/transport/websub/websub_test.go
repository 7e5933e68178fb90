package websub

import "testing"

func TestSigned(t *testing.T) {
	// The signatures are from RFC 2202 and RFC 4231, test case 2.
	const key, body = "Jefe", "what do ya want for nothing?"
	for header, want := range map[string]bool{
		"sha1=effcdf6ae5eb2fa2d27416d5f184df9c259a7c79":                           true,
		"SHA256=5BDCC146BF60754E6A042426089575C75A003F089D2739839DEC58B964EC3843": true,
		"sha1=effcdf6ae5eb2fa2d27416d5f184df9c259a7c":                             false,
		"md5=750c783e6ab0b503eaa86e310a5db738":                                    false,
		"sha256=":                                                                 false,
		"":                                                                        false,
	} {
		if signed(header, key, []byte(body)) != want {
			t.Errorf("%q should be %v", header, want)
		}
	}
}
