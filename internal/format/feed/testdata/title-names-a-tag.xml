<feed xmlns="http://www.w3.org/2005/Atom">
<entry><title type="html">The &lt;dialog&gt; element</title></entry>
<entry><title type="html"><![CDATA[<select> &amp; <input> don&#8217;t mix]]></title></entry>
<entry><title type="html">One&lt;br&gt;two</title></entry>
<entry><title type="html">&lt;em&gt;Real&lt;/em&gt; markup</title></entry>
</feed>
