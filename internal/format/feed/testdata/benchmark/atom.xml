<feed xmlns="http://www.w3.org/2005/Atom">
<title>Notes</title><link href="https://blog.example/"/>
<!-- repeat -->
<entry><title>This week&#8217;s work</title><link href="https://blog.example/week/"/><id>https://blog.example/week/</id>
<updated>2025-06-03T09:00:00Z</updated><author><name>Writer</name></author><category term="Go"/><category term="Feeds"/>
<content type="html">BODY</content></entry>
<!-- repeat -->
</feed>
