package websub

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

func TestRequestsSayHowToVerify(t *testing.T) {
	requests := make(chan string, 8)
	hub := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests <- r.PostFormValue("hub.mode") + " " + r.PostFormValue("hub.verify")
	}))
	defer hub.Close()
	client := fetch.New(fetch.Options{})
	defer client.Close()
	s := NewSubscriber(func(Push) {}, func(warning string) { requests <- warning })
	defer s.Close()

	s.Follow(client, "https://planet.example/", []Offer{{Source: "blog", Hub: hub.URL, Topic: "https://blog.example/feed"}})
	if got := <-requests; got != "subscribe async" {
		t.Fatalf("got %q", got)
	}
	s.Follow(client, "https://planet.example/", nil)
	if got := <-requests; got != "unsubscribe async" {
		t.Errorf("got %q", got)
	}
}
