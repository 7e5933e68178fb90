<rss version="2.0" xmlns:v="https://github.com/vesper-planet/vesper/ns/1"><channel>
<title>The heron</title><description>Of the heron</description><copyright>A heron</copyright>
<item>
<guid>heron 1</guid><title>A heron & a frog</title><link>https://heron.example/1</link>
<description>One heron</description><planet:excerpt>Half a heron</planet:excerpt>
<content:encoded xml:base="https://heron.example/posts/"><![CDATA[<p>A grey heron ]]]]><![CDATA[> a frog</p>]]></content:encoded>
<atom:source><atom:id>urn:heron</atom:id><atom:title>The heron's first home</atom:title></atom:source>
<v:via>urn:planet:heron</v:via>
<v:event><v:start>2025-07-01</v:start><v:location>The heron pond</v:location></v:event>
</item>
</channel></rss>
