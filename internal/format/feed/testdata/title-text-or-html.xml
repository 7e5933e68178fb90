<rss version="2.0"><channel>
<item><title>Vec&lt;T&gt; when a &lt; b</title></item>
<item><title>The &lt;div&gt; and &lt;br&gt; elements at AT&amp;T</title></item>
<item><title>A &lt;em&gt;new&lt;/em&gt; Option&lt;T&gt;</title></item>
<item><title><![CDATA[It&#8217;s &notes; &amp; more]]></title></item>
<item><title>&lt;script&gt;x()&lt;/script&gt;</title></item>
<item><title>It&#146;s here</title></item>
</channel></rss>
