package xmpp

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"mellium.im/sasl"
	mellium "mellium.im/xmpp"
)

// maxIterations takes about a second. Servers ask for 4,096 or 10,000, and nothing can interrupt the hashing.
const maxIterations = 4_000_000

// authentication returns the SASL feature, which mellium starts on a secure stream only.
// No -PLUS mechanism is listed: ejabberd offers one under TLS 1.3 and then fails it.
func authentication(password string) mellium.StreamFeature {
	return mellium.SASL("", saslPrep(password), checked(sasl.ScramSha256), checked(sasl.ScramSha1), plain(password))
}

// saslPrep maps and normalizes a password as RFC 4013 says. SCRAM needs that, and mellium does not do it.
// What the RFC prohibits is left for the server to refuse.
func saslPrep(password string) string {
	const toNothing = "\u00AD\u034F\u1806\u180B\u180C\u180D\u200B\u200C\u200D\u2060\uFEFF" // table B.1 of RFC 3454, less FE00 to FE0F
	return norm.NFKC.String(strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(toNothing, r), r >= 0xFE00 && r <= 0xFE0F:
			return -1
		case unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, password))
}

// plain sends the password as it was typed, since the server may hand it to LDAP or PAM.
func plain(password string) sasl.Mechanism {
	m := sasl.Plain
	m.Start = func(n *sasl.Negotiator) (bool, []byte, any, error) {
		user, _, identity := n.Credentials()
		return sasl.Plain.Start(sasl.NewClient(sasl.Plain, sasl.Credentials(func() (_, _, _ []byte) {
			return user, []byte(password), identity
		})))
	}
	return m
}

// checked has a SCRAM mechanism refuse a challenge that it would never finish with.
func checked(scram sasl.Mechanism) sasl.Mechanism {
	m := scram
	m.Next = func(n *sasl.Negotiator, challenge []byte, data any) (bool, []byte, any, error) {
		if n.State()&sasl.StepMask == sasl.AuthTextSent {
			if err := checkChallenge(string(challenge)); err != nil {
				return false, nil, nil, err
			}
		}
		return scram.Next(n, challenge, data)
	}
	return m
}

var scramAttribute = regexp.MustCompile(`^[A-Za-z]=.`)

// checkChallenge is needed since sasl v0.3.2 loops for ever if the last attribute is malformed.
func checkChallenge(challenge string) error {
	for attribute := range strings.SplitSeq(strings.TrimRight(challenge, "\x00"), ",") {
		count, isCount := strings.CutPrefix(attribute, "i=")
		n, err := strconv.Atoi(count)
		switch {
		case !scramAttribute.MatchString(attribute), isCount && (err != nil || n < 1):
			return errors.New("the server's SCRAM challenge is malformed")
		case isCount && n > maxIterations:
			return fmt.Errorf("the server asks for more than the limit of %d SCRAM iterations", maxIterations)
		}
	}
	return nil
}
