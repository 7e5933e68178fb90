<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<language>pt_BR</language>
<item><title>Um</title><pubDate>Tue, 03 Jun 2025 09:00:00 JST</pubDate><dc:date>2025-06-04T00:00:00.5Z</dc:date></item>
<item><title>Deux</title><dc:language>fr</dc:language><pubDate>Mon, 01 Jan 0001 00:00:00 +0000</pubDate></item>
<item><title xml:lang="de">Drei</title><pubDate>soon</pubDate></item>
</channel></rss>
