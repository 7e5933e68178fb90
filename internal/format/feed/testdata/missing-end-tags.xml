<rss version="2.0"><channel>
<item><title>No end<link>https://blog.example/1</link><description>Body</description>
<item><title>Next</title></item>
</channel></rss>
