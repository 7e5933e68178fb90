<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>Planet Kiln — news &amp; views</title>
<entry>
<title type="html">&lt;em&gt;Q&lt;/em&gt;&amp;amp;A</title>
<link href="https://kiln.example/?p=1&amp;q=2" title='Q&amp;A'/>
<summary><![CDATA[<p>Cone 6<br>glaze&nbsp;tests</p>]]></summary>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Cone 6<br/>glaze tests</p></div></content>
</entry>
<entry>
<title type="html">No link</title>
<link href="" title='No link'/>
<summary><![CDATA[]]></summary>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"></div></content>
</entry>
</feed>
