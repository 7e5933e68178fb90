<feed xmlns="http://www.w3.org/2005/Atom">
<entry><title>a &lt;b&gt; &amp;amp;</title><summary type="html">a &lt;b&gt;b&lt;/b&gt;</summary><content>one
two

three</content></entry>
<entry><content type="xhtml"><h:div xmlns:h="http://www.w3.org/1999/xhtml"><h:iframe/><h:br/><![CDATA[<i>]]><s:svg xmlns:s="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/></h:div></content></entry>
<entry><content type="text/html" mode="base64">PGI+aGk8L2I+</content></entry>
<entry><content type="image/png">iVBORw0KGgo=</content><summary>A picture</summary></entry>
<entry><content src="/elsewhere" type="text/html"/></entry>
</feed>
