<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0" xmlns:app="http://www.w3.org/2007/app">
<at:deleted-entry ref="gone" when="2025-01-02T00:00:00Z"/><at:deleted-entry ref="back" when="2025-01-02T00:00:00Z"/>
<entry><id>gone</id><updated>2025-01-01T00:00:00Z</updated></entry>
<entry><id>back</id><updated>2025-01-03T00:00:00Z</updated></entry>
<entry><id>draft</id><app:control><app:draft>yes</app:draft></app:control></entry>
</feed>
