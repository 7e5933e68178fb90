<rss version="2.0" xmlns:at="http://purl.org/atompub/tombstones/1.0"><channel><title>ann</title><link>https://ann.example/</link>
<item><guid>urn:Elm</guid><title>Elm</title><link>https://ann.example/Elm</link><pubDate>2025-06-14T08:10:11Z</pubDate><description>All about Elm</description></item>
<item><guid>urn:Yew</guid><title>Yew</title><link>https://ann.example/Yew</link><pubDate>2025-06-06T08:10:11Z</pubDate><description>All about Yew</description></item>
<item><guid>urn:new:Regret</guid><title>Regret</title><link>https://ann.example/Regret</link><pubDate>2025-06-05T08:10:11Z</pubDate><description>All about Regret</description></item>
<item><guid>urn:Deleted</guid><title>Deleted</title><link>https://ann.example/Deleted</link><pubDate>2025-06-04T08:10:11Z</pubDate><description>All about Deleted</description></item>
<item><guid>urn:Advert</guid><title>Advert</title><link>https://ann.example/Advert</link><pubDate>2025-06-03T08:10:11Z</pubDate><description>All about Advert</description></item>
<item><guid>urn:Ash</guid><title>Ash</title><link>https://ann.example/Ash</link><pubDate>2025-06-02T08:10:11Z</pubDate><description>All about Ash</description></item>
</channel></rss>
