<rss version="2.0"><channel>
<title>A blog</title><link>https://blog.example/</link>
<item>
<guid isPermaLink="false">Post 1</guid><title>Title</title><link>https://blog.example/café au lait#</link>
<description>Summary</description><content:encoded>&lt;p>Text&lt;/p></content:encoded>
<author>Ann</author><dc:creator>Bo</dc:creator><pubDate>1 Jun 2025 10:00 GMT</pubDate>
<category domain="topics">birds</category><enclosure url="1.mp3" type="audio/mpeg" length="5"/>
<ev:startdate>2025-07-01</ev:startdate><ev:location>Town Hall</ev:location>
</item>
<item>
<title>Elements of which gofeed's struct holds one</title>
<author>Ann</author><author>Bo</author><pubDate>soon</pubDate><pubDate>2 Jun 2025 10:00 GMT</pubDate><pubDate/>
<atom:source><atom:title>First home</atom:title><atom:link href="https://first.example/é"/><atom:author><atom:name>Cy</atom:name></atom:author></atom:source>
</item>
</channel></rss>
