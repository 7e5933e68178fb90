"""Print as JSON the occurrences that recurring_ical_events finds in standard input."""

import json
import sys

import icalendar
import recurring_ical_events

calendar = icalendar.Calendar.from_ical(sys.stdin.buffer.read())
rows = []
for event in recurring_ical_events.of(calendar).between((2026, 1, 1), (2027, 1, 1)):
    start = event["DTSTART"].dt
    end = event["DTEND"].dt if "DTEND" in event else start
    texts = [str(event.get(name, "")) for name in ("UID", "SUMMARY", "LOCATION", "STATUS")]
    rows.append([*texts, start.isoformat(), end.isoformat()])
json.dump(sorted(rows), sys.stdout)
