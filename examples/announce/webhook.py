#!/usr/bin/env python3
"""An announce_command that posts each new post to a chat's incoming webhook.

    announce_command = webhook.py webhook.url

The file holds the webhook's address, which is a secret. The message is
{"text": ...}, as Slack, Mattermost and Rocket.Chat take it.
"""
import html
import json
import sys
import urllib.request


def as_text(words):
    """Keeps a stranger's words from making a link or calling everyone in the room."""
    return html.escape(words, quote=False).replace("@", "@\u200b").replace("](", "]\u200b(")


def main():
    if len(sys.argv) != 2:
        sys.exit("usage: webhook.py FILE, where the file holds the webhook's address")
    with open(sys.argv[1], encoding="utf-8-sig") as file:
        address = file.read().strip()
    if not address.startswith(("https://", "http://")):
        sys.exit(f"{sys.argv[1]} does not hold a web address")
    post = json.load(sys.stdin)
    text = as_text(f"{post['source']}: {post['title'] or post['summary']}") + "\n" + html.escape(post["link"], quote=False)
    request = urllib.request.Request(address, json.dumps({"text": text}).encode(), {"Content-Type": "application/json"})
    try:
        urllib.request.urlopen(request, timeout=20).close()
    except OSError as error:
        # Any status but 0 has Vesper try this post again on its next run.
        sys.exit(f"the webhook failed: {error}")


main()
