package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/internal/format/words"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
)

func (a *app) postsCommand() *cobra.Command {
	var sinceText, edition, typed string
	var asJSON, asMarkdown bool
	cmd := &cobra.Command{
		Use:   "posts [CONFIG...]",
		Short: "List the posts that have reached the planet lately",
		Long: `Posts lists what has reached the planet since some time, in the order of arrival,
whatever the posts' own dates. Hidden posts, duplicates and a new source's
backlog are left out.

With --search it lists the posts of any age, backlog too, that have all the words
in their title, text, authors, source or tags. It reads the whole of each post,
even if the site shows less.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if asJSON && asMarkdown {
				return usageError{errors.New("give --json or --markdown, not both")}
			}
			q := reports.PostQuery{Edition: edition, Words: words.ParseQuery(typed), Brief: !asJSON}
			if cmd.Flags().Changed("search") && len(q.Words) == 0 {
				return usageError{fmt.Errorf("--search: %q has no word to look for", typed)}
			}
			return a.withPlanet(args, func(p *planet.Planet) (err error) {
				if q.Words == nil || cmd.Flags().Changed("since") {
					if q.Since, err = parseSince(sinceText, a.clock().In(p.Config.Planet.Timezone)); err != nil {
						return err
					}
				}
				switch {
				case asJSON:
					return printPostsAsJSON(cmd.Context(), p, q)
				case asMarkdown:
					return printPosts(cmd.Context(), p, q, markdownItem)
				}
				return printPosts(cmd.Context(), p, q, postLine)
			})
		},
	}
	cmd.Flags().StringVar(&sinceText, "since", "7d", "a `TIME` such as 2025-06-15T12:00:00Z, a date, or a span such as 12h, 7d or 2w")
	cmd.Flags().StringVar(&edition, "edition", "", "list only the posts of the edition `NAME`")
	cmd.Flags().StringVar(&typed, "search", "", "list only the posts that have all these `WORDS`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print a Markdown list")
	return cmd
}

func printPosts(ctx context.Context, p *planet.Planet, q reports.PostQuery, line func(reports.NewPost) string) error {
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	return reports.Posts(ctx, p, q, func(posts []reports.NewPost) error {
		for _, post := range posts {
			fmt.Fprintln(out, line(post))
		}
		return out.Flush()
	})
}

// printPostsAsJSON prints one array, a part at a time. After an error it is left open, so that no script takes it for all.
func printPostsAsJSON(ctx context.Context, p *planet.Planet, q reports.PostQuery) error {
	const end = "\n]\n"
	var part bytes.Buffer
	lead, last := byte('['), "[]\n"
	err := reports.Posts(ctx, p, q, func(posts []reports.NewPost) error {
		if len(posts) == 0 {
			return nil
		}
		part.Reset()
		if err := writeJSON(&part, posts); err != nil {
			return err
		}
		part.Bytes()[0], lead, last = lead, ',', end
		_, err := os.Stdout.Write(part.Bytes()[:part.Len()-len(end)])
		return err
	})
	if err == nil {
		_, err = os.Stdout.WriteString(last)
	}
	return err
}

func postLine(post reports.NewPost) string {
	return post.Arrived.Format("2006-01-02 15:04") + "  " + clean.Line(titleOf(post)+" ("+post.Source+") "+post.Link)
}

var daysOrWeeks = regexp.MustCompile(`^(\d{1,5})([dw])$`)

// parseSince takes a time without a zone, and a date, to be in that of now.
func parseSince(given string, now time.Time) (time.Time, error) {
	text := strings.ToLower(strings.TrimSpace(given))
	if match := daysOrWeeks.FindStringSubmatch(text); match != nil {
		days, _ := strconv.Atoi(match[1]) // it is a few digits
		if match[2] == "w" {
			days *= 7
		}
		return now.AddDate(0, 0, -days), nil
	}
	if span, err := time.ParseDuration(text); err == nil && span > 0 {
		return now.Add(-span), nil
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return agenda.Midnight(day.Year(), day.Month(), day.Day(), now.Location()), nil
	}
	text = strings.ToUpper(strings.Replace(text, " ", "T", 1))
	for _, clock := range []string{"15:04:05", "15:04"} {
		for _, zone := range []string{"Z07:00", "Z0700", ""} {
			if t, err := time.ParseInLocation("2006-01-02T"+clock+zone, text, now.Location()); err == nil {
				return t, nil
			}
		}
	}
	return now, usageError{fmt.Errorf("--since: %q is not a time such as 2025-06-15T12:00:00Z, a date, or a span such as 7d", given)}
}

func titleOf(post reports.NewPost) string { return cmp.Or(post.Title, post.Summary, "Untitled") }

var (
	// markup is what may start something in the middle of a line of Markdown, in any common dialect.
	markup = regexp.MustCompile("[\\\\`*_~\\[\\]{}|$^]|://")
	inLink = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", `"`, "%22", "`", "%60")
)

func markdownText(text string) string {
	return htmltext.Escape(markup.ReplaceAllString(clean.Line(text), `\$0`))
}

// markdownItem keeps a feed's text as text. A title is always in brackets, so that it cannot start a block.
func markdownItem(post reports.NewPost) string {
	title := `\[` + markdownText(titleOf(post)) + `\]`
	if post.Link != "" {
		title = "[" + markdownText(titleOf(post)) + "](" + inLink.Replace(post.Link) + ")"
	}
	return "- " + title + ", " + markdownText(post.Source)
}
