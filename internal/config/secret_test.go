package config

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func TestSecretsStayOut(t *testing.T) {
	const text = head + `xmpp_password = hunter2
api_token = hunter2
mirror = see https://me:hunter2@h/
probe = x%(api_token)s
[https://me:hunter2@a/feed]
Secret = hunter2
link = https://me:hunter2@a/
https://me:hunter2@stray/
[off://me:hunter2/#x@b/]
[https://c/?feed_token=hunter2&x=1]
[https://c/?feed_token=other&x=1]
`
	c := loadText(t, text)
	equal(t, len(c.Sources), 5)
	for i := range c.Sources {
		c.Sources[i].URL = ""
	}
	if shown := fmt.Sprintf("%+v", *c); strings.Contains(shown, "hunter2") {
		t.Errorf("secret in %s", shown)
	}
	inFolder(t, "config.ini", text+"feed_timeout = https://me:hunter2@h/\nitems_per_feed = %(pw_token)s\npw_token = hunter2\nhunter2\n")
	if problems := problemsOf(); len(problems) != 3 || strings.Contains(problems.Error(), "hunter2") {
		t.Errorf("got %v", problems)
	}
}

func TestPastedPasswords(t *testing.T) {
	for written, want := range map[string]string{"p": "p", "p@ss": "p@ss", "p%40ss": "p@ss", "a/b#c": "a/b#c", "100%": "100%"} {
		s := loadText(t, head+"[https://me:"+written+"@h:8443/@feed]").Sources[0]
		u, err := url.Parse(s.URL)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := u.User.Password()
		equal(t, []string{s.Address, u.Host, got}, []string{"https://h:8443/@feed", "h:8443", want})
	}
	for _, address := range []string{"https://h/@me.rss", "http://[::1]/@me", "xmpp:me@h?;node=n", "a/me@h.xml", publicAddress("http://h/?token=1")} {
		equal(t, publicAddress(address), address)
	}
}

func TestPasswords(t *testing.T) {
	t.Setenv("VESPER_XMPP_PASSWORD", "from env")
	t.Setenv("VESPER_ADMIN_PASSWORD", "admin")
	for options, want := range map[string]string{
		"":                        "from env|admin",
		"xmpp_password_file = pw": " from file|admin",
		"xmpp_password = own\nxmpp_password_file = pw\nadmin_password_file = pw": "own| from file",
	} {
		inFolder(t, "etc/c.ini", head+options, "etc/pw", "\ufeff from file\r\nnote")
		p := mustLoad(t, "etc/c.ini").Planet
		xmpp, xmppErr := p.XMPPPassword()
		admin, adminErr := p.AdminPassword()
		if got := xmpp + "|" + admin; got != want || xmppErr != nil || adminErr != nil {
			t.Errorf("%q: got %q, %v, %v", options, got, xmppErr, adminErr)
		}
	}
	for _, file := range []string{"empty", "missing"} {
		inFolder(t, "config.ini", head+"admin_password_file = "+file, "empty", "\n")
		if got, err := mustLoad(t).Planet.AdminPassword(); err == nil {
			t.Errorf("%s file: got %q", file, got)
		}
	}
}
