#!/usr/bin/env python3
"""An announce_command that posts each new post to a chat's incoming webhook.

    announce_command = webhook.py [FILE]

The webhook's address is a secret. It is read from FILE, or else from the
environment variable WEBHOOK_URL. The message is {"text": ...}, as Slack,
Mattermost and Rocket.Chat take it.
"""
import html
import http.client
import json
import os
import re
import sys
import time
import urllib.error
import urllib.parse
import urllib.request

LATER = 75  # has Vesper leave this post and the rest for its next run


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """Slack answers a wrong address with a redirect to a page that loads well."""

    def redirect_request(self, *_):
        return None


def as_text(words):
    """Keeps a stranger's words from making a link, showing a picture or calling everyone in the room."""
    return re.sub(r"(?i)@|!(?=\[)|\](?=[(\[:])|:(?=//)|www(?=\.)", "\\g<0>\u200b", html.escape(" ".join(words.split()), quote=False))


def as_link(address):
    """Percent-encodes all that a chat could read as markup or a name."""
    return html.escape(urllib.parse.quote(address, safe="%/:?#=&+,;"), quote=False)


def webhook_address():
    if len(sys.argv) > 2:
        sys.exit("usage: webhook.py [FILE], where the file holds the webhook's address")
    where, address = "WEBHOOK_URL", os.environ.get("WEBHOOK_URL", "")
    if len(sys.argv) == 2:
        where = sys.argv[1]
        with open(where, encoding="utf-8-sig") as file:
            address = file.read()
    if not re.fullmatch(r"https?://[!-~]+", address.strip()):
        sys.exit(f"{where} does not hold a web address")
    return address.strip()


def reason(refusal, address):
    """Returns the chat's own words, such as channel_is_archived, less any part of the secret address."""
    try:
        words = refusal.read(4096).decode(errors="replace")
    except (OSError, http.client.HTTPException):
        return ""
    for part in sorted(re.findall(r"[\w-]{6,}", address), key=len, reverse=True):
        words = words.replace(part, "...")
    words = " ".join(words.split())[:200]
    return f" ({words})" if words and not words.startswith("<") else ""


def main():
    address, post = webhook_address(), json.load(sys.stdin)
    text = as_text(f"{post['source']}: {post['title'] or post['summary']}") + "\n" + as_link(post["link"])
    headers = {"Content-Type": "application/json", "User-Agent": "Vesper"}  # firewalls refuse Python's own name
    request = urllib.request.Request(address, json.dumps({"text": text}).encode(), headers)
    time.sleep(1)  # Slack takes one message a second
    try:
        urllib.request.build_opener(NoRedirects).open(request, timeout=20).close()
    except urllib.error.HTTPError as error:
        # After any failure, Vesper tries this post again on its next run.
        sys.exit(LATER if error.code == 429 else f"the webhook failed: {error}{reason(error, address)}")
    except (OSError, http.client.HTTPException) as error:
        sys.exit(f"the webhook failed: {error}")


main()
