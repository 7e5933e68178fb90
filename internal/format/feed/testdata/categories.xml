<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<item><category domain="d">R&amp;D</category><category><![CDATA[Q&amp;A]]></category><category>&lt;T&gt;</category><category> </category><dc:subject>Go</dc:subject><category>Go</category></item>
</channel></rss>
