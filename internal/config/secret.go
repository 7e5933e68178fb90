package config

import (
	"fmt"
	"os"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/charset"
)

// publicAddress returns the [Source.Address] of a section with that name.
func publicAddress(section string) string { return address.Public(section) }

func isSecret(key string) bool          { return address.IsSecret(key) }
func schemeOf(s string) string          { return address.Scheme(s) }
func withoutSecrets(text string) string { return address.PublicText(text) }
func withoutUser(s string) string       { return address.WithoutUser(s) }

// expose puts a value among the options that templates see, unless it is secret.
func expose(into map[string]string, v value) {
	switch {
	case v.borrowed || isSecret(v.Key) || v.Key == "announce_command": // its arguments may hold a token
		delete(into, v.Key)
	case v.Key == "name" || v.Key == "owner_name":
		into[v.Key] = readName(v.text)
	case v.Key == "link" || v.Key == "face":
		into[v.Key] = withoutSecrets(unquote(v.text))
	default:
		into[v.Key] = withoutSecrets(v.text)
	}
}

// XMPPPassword returns xmpp_password, else the first line of xmpp_password_file,
// else VESPER_XMPP_PASSWORD, else "".
func (p *Planet) XMPPPassword() (string, error) {
	if p.xmppPassword != nil && *p.xmppPassword != "" {
		return *p.xmppPassword, nil
	}
	return password("xmpp_password_file", p.XMPPPasswordFile, "VESPER_XMPP_PASSWORD")
}

// AdminPassword returns the first line of admin_password_file, else
// VESPER_ADMIN_PASSWORD, else "", which means that there is no admin page.
func (p *Planet) AdminPassword() (string, error) {
	return password("admin_password_file", p.AdminPasswordFile, "VESPER_ADMIN_PASSWORD")
}

func password(option, file, variable string) (string, error) {
	if file == "" {
		return os.Getenv(variable), nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", option, err)
	}
	line := charset.Text(data)
	if i := strings.IndexAny(line, "\r\n"); i >= 0 {
		line = line[:i]
	}
	if line == "" {
		return "", fmt.Errorf("%s: the first line of %s is empty", option, file)
	}
	return line, nil
}
