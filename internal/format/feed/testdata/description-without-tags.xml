<rss version="2.0"><channel>
<item><description>Use Box&lt;dyn Error&gt;
here.

Then stop.</description></item>
</channel></rss>
