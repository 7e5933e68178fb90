// Package sitetest holds no code. Its tests build the example planet with the real command,
// together with some awkward and some hostile sources, and then crawl it and use it in a browser.
package sitetest
