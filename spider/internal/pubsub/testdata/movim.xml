<entry xmlns="http://www.w3.org/2005/Atom">
  <id>5d0f6a52-81c3-4b7e-9a11-3f6c2e9d7b40</id>
  <author><name>heron</name><uri>xmpp:heron@vesper.test</uri></author>
  <link rel="alternate" href="xmpp:heron@vesper.test?;node=urn:xmpp:microblog:0;item=reeds"/>
  <link rel="alternate" type="text/html" href="https://movim.example/blog/heron/reeds"/>
  <link rel="replies" title="comments" href="xmpp:comments.vesper.test?;node=urn:xmpp:microblog:0:comments/reeds"/>
  <content type="text">Among the *reeds*</content>
  <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml" xml:lang="en"><p>Among the <em>reeds</em></p></div></content>
  <published>2026-03-01T08:00:00Z</published>
  <updated>2026-03-01T08:00:00Z</updated>
</entry>
