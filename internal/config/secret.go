package config

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/internal/charset"
)

// secretWords mark a key, or a parameter of an address, as secret.
var secretWords = []string{"passw", "passphrase", "token", "secret", "credential", "apikey", "api_key", "api-key", "access_key", "private_key"}

func isSecret(key string) bool {
	for _, word := range secretWords {
		if strings.Contains(key, word) {
			return true
		}
	}
	return key == "pass" || key == "pwd" || strings.HasSuffix(key, "_pass")
}

// PublicAddress returns an address as it may be shown and stored: without its
// user part, and with a stand-in for a token in its query. It is the
// [Source.Address] of a section with that name.
func PublicAddress(address string) string {
	return withoutTokens(withoutUser(address))
}

func withoutUser(address string) string {
	if !strings.Contains(address, "@") {
		return address
	}
	before, _, after := cutUser(address)
	return before + after
}

// cutUser splits an address around its user part and the "@". It does without
// url.Parse, which refuses the passwords that people paste in unescaped.
func cutUser(address string) (before, user, after string) {
	scheme, rest, ok := strings.Cut(address, "://")
	if !ok || strings.ContainsAny(scheme, "/?#") {
		return address, "", ""
	}
	end := authorityEnd(rest, 0)
	if authority := rest[:end]; !strings.Contains(authority, "@") && hasBadPort(authority) {
		// The "port" is the start of a password that holds "/", "?" or "#".
		if at := strings.IndexByte(rest, '@'); at >= 0 {
			end = authorityEnd(rest, at)
		}
	}
	at := strings.LastIndexByte(rest[:end], '@')
	if at < 0 {
		return address, "", ""
	}
	return scheme + "://", rest[:at], rest[at+1:]
}

func authorityEnd(rest string, from int) int {
	if i := strings.IndexAny(rest[from:], "/?#"); i >= 0 {
		return from + i
	}
	return len(rest)
}

func hasBadPort(authority string) bool {
	_, port, _ := strings.Cut(authority, ":")
	return !strings.HasPrefix(authority, "[") && strings.Trim(port, "0123456789") != ""
}

const standIn = "hidden-"

// withoutTokens puts three bytes of a hash in a token's place: enough to keep
// apart feeds that differ in nothing else, too few to confirm a guess.
func withoutTokens(address string) string {
	base, rest, ok := strings.Cut(address, "?")
	if !ok || !strings.Contains(base, "://") {
		return address
	}
	query, _, _ := strings.Cut(rest, "#")
	params := strings.Split(query, "&")
	for i, param := range params {
		key, token, _ := strings.Cut(param, "=")
		if token != "" && isSecret(strings.ToLower(key)) && !strings.HasPrefix(token, standIn) {
			sum := sha256.Sum256([]byte(token))
			params[i] = key + "=" + standIn + hex.EncodeToString(sum[:3])
		}
	}
	return base + "?" + strings.Join(params, "&") + rest[len(query):]
}

var addressInText = regexp.MustCompile(`[A-Za-z][A-Za-z0-9+.-]*://[^\s"]+`)

// withoutSecrets cleans every address in a text.
func withoutSecrets(text string) string {
	if !strings.Contains(text, "://") || !strings.ContainsAny(text, "@?") {
		return text
	}
	return addressInText.ReplaceAllStringFunc(text, PublicAddress)
}

// expose puts a value among the options that templates see, unless it is secret.
func expose(into map[string]string, v value) {
	switch {
	case v.borrowed || isSecret(v.Key):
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
