package config

import "testing"

func TestPatternsAreCompiledOnce(t *testing.T) {
	c := loadText(t, head+"[http://a/]\nfilter = x\n[http://b/]\nexclude = x\n")
	if c.Sources[0].Filter[0] != c.Sources[1].Exclude[0] {
		t.Error("compiled twice")
	}
}
