<feed xmlns="http://www.w3.org/2005/Atom">
<id>urn:heron</id><title>The heron</title><at:deleted-entry ref="urn:heron:0"/>
<entry>
<id>urn:heron:1</id><title xml:lang="x-heron">A heron</title><summary>One heron</summary><rights>A heron</rights>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>A grey heron</p></div></content>
</entry>
<entry><id>HTTP://heron.example/post 2#</id><content src="https://heron.example/é"/></entry>
<entry><id>urn:heron:3</id><app:control><app:draft>yes</app:draft></app:control></entry>
</feed>
