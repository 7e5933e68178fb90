package main

import (
	"fmt"
	"net"
	"sync"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/serve"
)

func (a *app) serveCommand() *cobra.Command {
	var listen string
	var noPublish bool
	cmd := &cobra.Command{
		Use:   "serve [CONFIG...]",
		Short: "Run a live planet: poll, take pushes, and serve the pages",
		Long: `Serve polls every poll_interval, takes pushes over XMPP and WebSub, keeps the
static site current, and serves the same pages. It picks up changes to the
config and the theme. Other commands can run alongside.

/healthz answers while it works. /admin/ exists if admin_password_file or
VESPER_ADMIN_PASSWORD is set. On SIGTERM it finishes the write in hand and
exits with 0.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, _, err := net.SplitHostPort(listen); err != nil {
				return usageError{fmt.Errorf("--listen: %q is not an address such as 127.0.0.1:8080 or :8080", listen)}
			}
			var saying sync.Mutex
			server, err := serve.New(serve.Options{
				Planet:    a.options(args),
				NoPublish: noPublish,
				Loaded:    func(c *config.Config) { a.setLevel(c.Planet.LogLevel) },
				Warn: func(message string) {
					saying.Lock()
					defer saying.Unlock()
					a.say(message)
				},
			})
			if err != nil {
				return err
			}
			listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", listen)
			if err != nil {
				return fmt.Errorf("%w\nhint: --listen takes another address", err)
			}
			a.done("listening on http://%s/", listener.Addr())
			return server.Run(cmd.Context(), listener)
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:8080", "listen on `ADDR`; port 0 picks a free one")
	cmd.Flags().BoolVar(&noPublish, "no-publish", false, "tell nobody: no XMPP service, WebSub hub or announce_command")
	return cmd
}
