<rss version="2.0"><channel>
<item><title>&lt;![CDATA[Escaped]]&gt;</title><link>&lt;![CDATA[https://blog.example/1]]&gt;</link>
<category>&lt;![CDATA[Oak]]&gt;</category><author>&lt;![CDATA[Ann]]&gt;</author>
<description>&lt;![CDATA[&lt;p&gt;One&lt;/p&gt;&lt;p&gt;Two&lt;/p&gt;]]&gt;</description></item>
<item><title>&lt;![CDATA[ and ]]&gt; explained</title><description><![CDATA[<![CDATA[<p>Wrapped</p>]]>]]></description></item>
</channel></rss>
