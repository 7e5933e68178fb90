// Command xmpp shows how a Go program shares entries over XMPP. It publishes a folder of Atom
// entries to a pubsub node, then follows that node into a second store and prints the copies.
//
//	XMPP_PASSWORD=… go run ./examples/xmpp -jid ada@example.org -node 'xmpp:pubsub.example.org?;node=news' -work DIR FOLDER
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/spider"
	"github.com/vesper-planet/vesper/splice"
)

func main() {
	account := spider.XMPPAccount{Password: os.Getenv("XMPP_PASSWORD")}
	flag.StringVar(&account.JID, "jid", "", "the account, which must be allowed to create nodes")
	flag.StringVar(&account.Server, "server", "", "host:port, in place of the domain's SRV records")
	flag.StringVar(&account.CAFile, "ca", "", "certificates to trust in place of the system's")
	node := flag.String("node", "", "the xmpp: address of the node")
	work := flag.String("work", "work", "the folder for the two stores and the site")
	flag.Parse()
	if *node == "" || flag.NArg() != 1 {
		log.Fatal("name a node with -node, and one folder of Atom entries")
	}
	ctx := context.Background()
	if err := publish(ctx, account, *node, flag.Arg(0), *work); err != nil {
		log.Fatal(err)
	}
	if err := follow(ctx, account, *node, *work); err != nil {
		log.Fatal(err)
	}
}

func publish(ctx context.Context, account splice.XMPPAccount, node, folder, work string) error {
	w, err := lock(filepath.Join(work, "origin"))
	if err != nil {
		return err
	}
	defer w.Close()
	s, err := splice.New(splice.Options{
		Name: "Origin", OutputDir: filepath.Join(work, "site"),
		ID: "urn:example:origin", XMPPPublishNode: node,
	})
	if err != nil {
		return err
	}
	built, err := s.Build(ctx, w, []splice.Source{{Address: "posts", Folder: folder}})
	if err != nil {
		return err
	}
	return s.PublishXMPP(ctx, w, built.Site, account)
}

func follow(ctx context.Context, account spider.XMPPAccount, node, work string) error {
	w, err := lock(filepath.Join(work, "copies"))
	if err != nil {
		return err
	}
	defer w.Close()
	s := spider.New(spider.Options{XMPPAccount: account})
	defer s.Close()
	report, err := s.Run(ctx, w, []spider.Source{{Address: node}}, spider.Pass{})
	if err != nil {
		return err
	}
	if report.Failed > 0 {
		return errors.New("cannot follow the node\n" + strings.Join(report.News, "\n"))
	}
	for e, err := range w.Entries(atomstore.KeyOfSource(node)) {
		if err != nil {
			return err
		}
		fmt.Printf("%s: %s\n", e.Headline(), e.Body().HTML)
	}
	return nil
}

func lock(dir string) (*atomstore.Writer, error) {
	store, err := atomstore.Open(dir)
	if err != nil {
		return nil, err
	}
	return store.Lock()
}
