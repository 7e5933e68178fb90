package sanitize

import (
	"slices"
	"strings"
)

// Only names that mean nothing but tracking are listed: "ref" and "source" often select content.
var (
	trackingParameters = set(`
		fbclid igshid mibextid
		gclid gclsrc dclid gbraid wbraid srsltid _ga _gl
		msclkid twclid ttclid yclid ysclid li_fat_id
		mc_cid mc_eid mkt_tok _hsenc _hsmi __hssc __hstc __hsfp hsctatracking
		vero_id vero_conv oly_anon_id oly_enc_id ck_subscriber_id _bhlid
		pk_campaign pk_kwd pk_keyword pk_source pk_medium pk_content pk_cid
		wt_mc wt.mc_id wt_zmc at_medium at_campaign`)
	trackingPrefixes = []string{"utm_", "mtm_"}
)

// trackingImages are counters that do not always give their size, by host and start of path.
var trackingImages = map[string][]string{
	"feeds.feedburner.com":     {"/~r/", "/~ff/", "/~f/", "/~a/"},
	"feeds2.feedburner.com":    {"/~r/", "/~ff/", "/~f/", "/~a/"},
	"feedproxy.google.com":     {"/~r/"},
	"feeds.feedblitz.com":      {"/~/i/"},
	"feeds.wordpress.com":      {"/1.0/"},
	"pixel.wp.com":             {"/"},
	"stats.wordpress.com":      {"/"},
	"medium.com":               {"/_/stat"},
	"www.facebook.com":         {"/tr"},
	"www.google-analytics.com": {"/"},
	"ad.doubleclick.net":       {"/"},
	"pixel.quantserve.com":     {"/"},
	"c.statcounter.com":        {"/"},
	"mc.yandex.ru":             {"/watch/"},
	"pi.feedsportal.com":       {"/"},
	"da.feedsportal.com":       {"/"},

	"blogger.googleusercontent.com": {"/tracker/"},
}

func isTrackingParameter(pair string) bool {
	name, _, _ := strings.Cut(pair, "=")
	name = strings.ToLower(strings.TrimPrefix(name, "amp;")) // left by escaping twice
	return trackingParameters[name] || hasAnyPrefix(name, trackingPrefixes)
}

// withoutTracking takes and returns a query with its "?".
func withoutTracking(query string) string {
	if !strings.Contains(query, "=") {
		return query
	}
	pairs := strings.Split(query[1:], "&")
	kept := slices.DeleteFunc(pairs, isTrackingParameter)
	switch len(kept) {
	case len(pairs):
		return query
	case 0:
		return ""
	}
	return "?" + strings.Join(kept, "&")
}

func isTrackingImage(src string) bool {
	a := splitAddress(src)
	return hasAnyPrefix(a.path, trackingImages[strings.ToLower(a.host)]) ||
		strings.HasSuffix(a.path, "/matomo.php") || strings.HasSuffix(a.path, "/piwik.php")
}
