<rss version="2.0"><channel>
<item><description>Plans (https://blog.example/a_(b)?x=1&amp;copy=2), and &lt;https://blog.example/c&gt;.
- legs
- rails</description></item>
<item><description>Escaped as HTML: &amp;quot;https://blog.example/?a=1&amp;amp;b=2&amp;quot; &amp;lt;b&amp;gt; https://blog.example/cut-sho&amp;#8230;</description></item>
<item><description>
    A text that is indented and wrapped
    like the feed's source.
  </description></item>
<item><description>To buy:
  1. glue
  2. pegs</description></item>
<item><description>&lt;p>HTML is left alone:
https://blog.example/&lt;/p></description></item>
<item><media:description>Chapters
https://video.example/w?t=1"onclick="x javascript:alert(1)</media:description></item>
<item><description>At www.blog.example/a, gemini://blog.example/ or xmpp:shed@chat.example?join, not www.blog.example/cu... or me@blog.example</description></item>
<item><description>Steps:
    if dry:
        plane()</description></item>
<item><atom:content xmlns:atom="http://www.w3.org/2005/Atom" type="html">Called HTML &amp;amp; plain:
https://blog.example/</atom:content></item>
</channel></rss>
