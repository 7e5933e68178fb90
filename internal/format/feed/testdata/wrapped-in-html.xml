<html xmlns="http://www.w3.org/1999/xhtml"><head><title>Not this</title></head><body>
<rss version="2.0"><channel><title>A blog</title><link/>https://blog.example/
<item><title>One</title><link/>https://blog.example/1
<pubdate>1 Jun 2025 10:00 GMT</pubdate></item>
</channel></rss></body></html>
