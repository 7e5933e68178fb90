<rss version="2.0" xmlns:at="http://purl.org/atompub/tombstones/1.0"><channel><title>bets</title><link>https://bo.example/</link>
<item><guid>urn:Casino</guid><title>Casino</title><link>https://bo.example/Casino</link><pubDate>2025-06-11T08:10:11Z</pubDate><description>All about Casino</description></item>
</channel></rss>
