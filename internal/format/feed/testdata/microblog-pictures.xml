<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel>
<item><description>Look</description><media:content url="/a.png" medium="image"><media:description>A "cat"</media:description></media:content>
<media:content url="/b.png" medium="image"><media:rating>adult</media:rating></media:content></item>
<item><title>Article</title><description>Words</description><media:content url="/avatar.png" medium="image"/></item>
</channel></rss>
