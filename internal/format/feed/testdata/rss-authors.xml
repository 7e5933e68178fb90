<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<managingEditor>ed@blog.example (The Editor)</managingEditor><webMaster>root@blog.example</webMaster>
<item><title>inherited</title></item>
<item><author>Jane (Acme)</author></item>
<item><author>"Jane Doe" &lt;j+x@blog.example&gt;</author></item>
<item><author>Jane (Acme) (j@blog.example)</author></item>
<item><author>@jane@social.example</author></item>
<item><author>j@blog.example</author><dc:creator><![CDATA[Ren&eacute;e]]></dc:creator></item>
<item><dc:creator>One</dc:creator><dc:creator>Two</dc:creator><dc:contributor>Three</dc:contributor><dc:publisher>Press</dc:publisher></item>
</channel></rss>
