<rss version="2.0"><channel><title>dee</title><link>https://dee.example/</link>
<item><guid isPermaLink="false">42</guid><title>Weft</title><link>https://dee.example/Weft</link><pubDate>2025-06-14T08:10:11Z</pubDate><description>All about Weft</description></item>
<item><guid isPermaLink="false">41</guid><title>Warp</title><link>https://dee.example/Warp</link><pubDate>2025-06-12T08:10:11Z</pubDate><category>looms</category><description>All about Warp &lt;img src="http://127.0.0.1:40655/warp.gif"&gt;</description></item>
</channel></rss>
