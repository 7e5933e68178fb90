package xmpp

import (
	"fmt"
	"strings"
	"testing"

	"mellium.im/sasl"
)

var ada = sasl.Credentials(func() (_, _, _ []byte) { return []byte("ada"), []byte("x2"), nil })

func TestSCRAMChallenge(t *testing.T) {
	const good = "r=NONCE+,s=c2FsdA==,i=16"
	for challenge, want := range map[string]string{
		good: "<nil>", good + "\x00": "<nil>", good + ",d=abc=": "<nil>",
		"": "malformed", "x": "malformed", "nonsense": "malformed", good + ",": "malformed", good + ",x=": "malformed",
		"r=NONCE+,s=c2FsdA==,i=0": "malformed", good + ",i=2000000000\x00,d=a": "malformed",
		good + ",i=2000000000": "limit of 4000000 SCRAM iterations",
	} {
		client := sasl.NewClient(checked(sasl.ScramSha1), ada)
		_, _, err := client.Step(nil)
		if err == nil {
			_, _, err = client.Step([]byte(strings.Replace(challenge, "NONCE", string(client.Nonce()), 1)))
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", challenge, err, want)
		}
	}
}

func TestPlainPasswordIsAsTyped(t *testing.T) {
	if _, sent, err := sasl.NewClient(plain("x²"), ada).Step(nil); err != nil || string(sent) != "\x00ada\x00x²" {
		t.Errorf("sent %q, %v", sent, err)
	}
}

func TestSASLPrep(t *testing.T) {
	for typed, want := range map[string]string{"x²": "x2", "I\u00ADX": "IX", "a\u1680b\u00A0c": "a b c", "e\u0301": "é", "Aß😀\uFE0F": "Aß😀"} {
		if got := saslPrep(typed); got != want {
			t.Errorf("saslPrep(%q) = %q, want %q", typed, got, want)
		}
	}
}
