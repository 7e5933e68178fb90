<rss version="2.0"><channel>
<item><description>An empty div</description><content:encoded><![CDATA[ <div>
</div> ]]></content:encoded></item>
<item><summary>&lt;p class="x">&amp;nbsp;&lt;/p></summary><description>An empty summary</description></item>
<item><content:encoded>&lt;br></content:encoded><media:thumbnail url="https://blog.example/thumbnail.png"/></item>
<item><description>A picture is content</description><content:encoded>&lt;p>&lt;img src="a.png">&lt;/p></content:encoded></item>
</channel></rss>
