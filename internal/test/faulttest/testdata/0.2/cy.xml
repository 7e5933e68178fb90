<rss version="2.0" xmlns:at="http://purl.org/atompub/tombstones/1.0"><channel><title>cy</title><link>https://cy.example/</link>
<item><guid>urn:Flax</guid><title>Flax</title><link>https://cy.example/Flax</link><pubDate>2025-06-01T08:10:11Z</pubDate><description>All about Flax</description></item>
</channel></rss>
