// Package guidetest follows each page of docs/guide as a reader would, and checks the result.
//
// A page becomes one shell script, made of its fenced blocks in order:
//
//	sh                is run
//	crontab           is run without its schedule
//	ini file=NAME     is saved as NAME, whatever the language; append=NAME adds to it
//	text              is only for reading
//
// testdata/PAGE.sh prepares the planet, calls "guide" to run the page, and checks what it has done.
// Each host in testdata/web.txtar is a server on loopback, whose address replaces the host's.
package guidetest
