<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://blog.example/feed/">
<entry><link href="blog.example/1"/></entry>
<entry><link href="www.other.example/2"/></entry>
<entry><link href="v1.2/notes.html"/></entry>
<entry><link href="www.html"/></entry>
</feed>
