<feed xmlns="http://www.w3.org/2005/Atom">
<entry><link href="a.pdf" type="application/pdf"/><link rel="edit" href="e"/><link rel="replies" href="r"/><link href="a.html" type="text/html"/><link rel="enclosure" href="a.ogg" length="3"/><category label="Only a label"/></entry>
</feed>
