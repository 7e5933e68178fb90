<rss version="2.0" xmlns:ev="http://purl.org/rss/1.0/modules/event/" xmlns:x="urn:ietf:params:xml:ns:xcal" xmlns:gd="http://schemas.google.com/g/2005"><channel>
<item><ev:startdate>2025-07-01</ev:startdate><ev:enddate>2025-07-02</ev:enddate><ev:location>Hall</ev:location></item>
<item><ev:startdate>2025-07-01T18:00</ev:startdate><ev:enddate>2025-07-01T17:00</ev:enddate></item>
<item><x:dtstart>2025-07-01T18:00:00Z</x:dtstart><x:dtend>2025-07-01T19:00:00Z</x:dtend></item>
<item><gd:when startTime="2025-07-01" endTime="2025-07-02"/><gd:where valueString="Park"/><gd:eventStatus value="http://schemas.google.com/g/2005#event.canceled"/></item>
<item><ev:location>No date</ev:location><pubDate>2025-07-01</pubDate></item>
</channel></rss>
