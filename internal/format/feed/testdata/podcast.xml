<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/" xmlns:itunes="http://www.itunes.com/DTDs/Podcast-1.0.dtd"><channel>
<itunes:author>The Hosts</itunes:author><itunes:image href="/cover.jpg"/>
<item><title>One</title><itunes:summary>Talk</itunes:summary><itunes:keywords>a, b</itunes:keywords><enclosure url="/1.mp3" type="audio/mpeg" length="x"/><media:content url="/1.ogg"/></item>
<item><title>Two</title><media:group><media:content url="/2.mp3" fileSize="5"/><media:content url="/2.ogg"/></media:group></item>
</channel></rss>
