package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
)

func (a *app) eventsCommand() *cobra.Command {
	var fromText, toText string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "events [CONFIG...]",
		Short: "List the calendar's occurrences",
		Long: `Events lists the stored occurrences between two days, by start, in the planet's
timezone. Cancelled ones are left out.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(args, func(p *planet.Planet) error {
				c := &p.Config.Planet
				from, err := parseDay("--from", fromText, agenda.Day(a.clock().In(c.Timezone), 0))
				if err != nil {
					return err
				}
				to, err := parseDay("--to", toText, agenda.Day(from, c.CalendarDaysAhead+1))
				if err != nil {
					return err
				}
				if to.Before(from) {
					return usageError{fmt.Errorf("--to %s is before --from %s", toText, from.Format(time.DateOnly))}
				}
				events, warnings, err := reports.Events(cmd.Context(), p, from, to)
				if err != nil {
					return err
				}
				a.tell(running.Report{News: warnings})
				if asJSON {
					return writeJSON(a.stdout, events)
				}
				for _, e := range events {
					a.printEvent(e)
				}
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&fromText, "from", "", "the first `DATE`, as YYYY-MM-DD (default today)")
	cmd.Flags().StringVar(&toText, "to", "", "the `DATE` after the last (default calendar_days_ahead later)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// parseDay returns the start of a day in the zone of fallback, or for no text fallback itself.
func parseDay(flag, text string, fallback time.Time) (time.Time, error) {
	if text == "" {
		return fallback, nil
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return day, usageError{fmt.Errorf("%s: %q is not a date such as 2025-06-15", flag, text)}
	}
	return agenda.Midnight(day.Year(), day.Month(), day.Day(), fallback.Location()), nil
}

func (a *app) printEvent(e agenda.Event) {
	day, clock, timed := strings.Cut(e.Start, "T")
	if timed {
		clock = clock[:len("15:04")]
	} else {
		clock = "all day"
	}
	what := e.Title
	if e.Location != "" {
		what += ", at " + e.Location
	}
	fmt.Fprintf(a.stdout, "%s %-7s  %s\n", day, clock, clean.Line(what+" ("+strings.Join(e.Sources, ", ")+")"))
}
