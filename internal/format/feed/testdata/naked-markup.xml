<rss version="2.0"><channel>
<item><title>Vec<T> again</title><description>one<br>two &lt;b>three&lt;/b></p><p>four</description></item>
<item><title>Still here</title></item>
</channel></rss>
