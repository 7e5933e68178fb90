"""readback.py ICS EVENTS_JSON FROM TO ZONE: both must hold the same occurrences."""

import json
import sys
from collections import Counter
from datetime import date, datetime
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

ics, printed, first, last, zone = sys.argv[1:]
span = [datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(zone)) for day in (first, last)]


def moment(value):
    return value.timestamp() if isinstance(value, datetime) else value.isoformat()


def parse(text):
    if "T" in text:
        return moment(datetime.fromisoformat(text.replace("Z", "+00:00")))
    return moment(date.fromisoformat(text))


with open(ics, "rb") as file:
    calendar = icalendar.Calendar.from_ical(file.read())
read = Counter(
    (moment(e["DTSTART"].dt), moment(e["DTEND"].dt), str(e.get("SUMMARY", "")), str(e.get("LOCATION", "")))
    for e in recurring_ical_events.of(calendar).between(*span)
    if e.get("STATUS") != "CANCELLED"
)
with open(printed, encoding="utf-8") as file:
    listed = Counter((parse(e["start"]), parse(e["end"]), e["title"], e["location"]) for e in json.load(file))
if read != listed:
    sys.exit(f"only in {ics}: {read - listed}\nonly in {printed}: {listed - read}")
print(sum(read.values()), "occurrences agree")
