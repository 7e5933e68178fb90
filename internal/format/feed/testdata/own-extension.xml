<rss version="2.0" xmlns:v="https://github.com/vesper-planet/vesper/ns/1"><channel>
<item><title>Passed on</title><v:via>https://planet.example/</v:via><v:place>2030-01-01T00:00:00Z</v:place><v:mark>backlog</v:mark></item>
</channel></rss>
