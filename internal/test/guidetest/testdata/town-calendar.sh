planet
guide
vesper check --strict
for title in 'Choir rehearsal' 'Story time' 'Plant swap' 'Parish meeting' 'Summer fair' 'Open gardens'; do has "$title" output/calendar/2027-06.html; done
has 'Plant swap' output/index.html
has 'LOCATION:Village hall' output/calendar/tags/music.ics
has 'DTSTART:20270605T090000Z' output/calendar/groups/garden-club.ics
sed -i.old 's/^Plant swap/Cancelled: &/' dates.csv
vesper
has 'STATUS:CANCELLED' output/calendar.ics
