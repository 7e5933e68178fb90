<feed xmlns="http://www.w3.org/2005/Atom">
<title>Planet</title><author><name>Planet team</name></author>
<entry><id>1</id><source><title>Blog</title><author><name>Writer</name></author></source></entry>
<entry><id>2</id></entry>
</feed>
