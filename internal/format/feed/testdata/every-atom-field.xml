<feed xmlns="http://www.w3.org/2005/Atom">
<title>A blog</title><icon>HTTPS://blog.example/é.png</icon>
<entry>
<id>HTTP://blog.example/post 1#</id><title>Addresses stay as they are spelled</title>
<link href="https://blog.example/café au lait?a=1&amp;copy;#"/><link rel="enclosure" href="1.mp3" length="5"/>
<author><name>Ann</name><uri>https://ann.example/é</uri></author><contributor><name>Bo</name></contributor>
<published>2025-06-01T10:00:00Z</published><updated>2025-06-02T10:00:00Z</updated>
<category term="birds" label="Birds"/><dc:publisher>A press</dc:publisher>
<source><title>First home</title><link href="https://first.example/"/></source>
</entry>
<entry>
<title>Elements that are written as in RSS</title>
<link>https://blog.example/2</link><author>ann@example.org (Ann)</author><category>birds</category>
<pubDate>2 Jun 2025 10:00 GMT</pubDate><enclosure url="2.mp3"/>
</entry>
</feed>
