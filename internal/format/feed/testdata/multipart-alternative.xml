<feed version="0.3" xmlns="http://purl.org/atom/ns#">
<entry>
  <id>1</id>
  <content type="multipart/alternative">
    <content type="image/png" mode="base64">iVBORw0KGgoAAAAN</content>
    <content type="text/plain">Hard oak</content>
    <content type="text/html" mode="escaped" xml:lang="en">&lt;p&gt;Hard &lt;em&gt;oak&lt;/em&gt;&lt;/p&gt;</content>
  </content>
</entry>
</feed>
