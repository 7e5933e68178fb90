<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<title>Notes</title><link>https://blog.example/</link><language>en</language>
<!-- repeat -->
<item><title>This week&#8217;s work</title><link>https://blog.example/week/</link><guid>https://blog.example/week/</guid>
<pubDate>Tue, 03 Jun 2025 09:00:00 +0000</pubDate><dc:creator>Writer</dc:creator><category>Go</category><category>Feeds</category>
<description>BODY</description></item>
<!-- repeat -->
</channel></rss>
