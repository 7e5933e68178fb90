<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
<entry xml:base="/blog/post.html"><id>rel/id</id><link href="x.html"/><author><uri>me</uri></author>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml" xml:lang="fr"><p xml:base="/deep/"><a href="y">y</a></p></div></content></entry>
<entry xml:lang=""><link href="https://site.example/2/"/><summary>By its link</summary></entry>
</feed>
