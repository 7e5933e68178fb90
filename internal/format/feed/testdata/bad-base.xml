<feed xmlns="http://www.w3.org/2005/Atom">
<entry xml:base="http://]bad/"><link href="/1"/></entry>
<entry xml:base="javascript:x"><link href="/2"/></entry>
</feed>
