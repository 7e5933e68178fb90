<feed xmlns="http://www.w3.org/2005/Atom">
  <title>Pictures</title>
  <entry>
    <id>xmpp:pubsub.example.org?;node=pictures;item=1</id>
    <updated>2025-03-01T10:00:00Z</updated>
    <link rel="enclosure" type="image/png" href="https://upload.example.org/1.png"/>
  </entry>
</feed>
