<entry xmlns="http://www.w3.org/2005/Atom">
  <id>xmpp:heron@vesper.test?;node=urn%3Axmpp%3Amicroblog%3A0;item=tide</id>
  <title type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>The tide is <strong>out</strong></p></div></title>
  <title type="text">The tide is out</title>
  <author><name>heron</name><uri>xmpp:heron@vesper.test</uri></author>
  <updated>2026-03-02T08:00:00Z</updated>
</entry>
