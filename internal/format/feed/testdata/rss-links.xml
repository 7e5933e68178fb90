<rss version="2.0" xmlns:fb="http://rssnamespace.org/feedburner/ext/1.0" xmlns:a="http://www.w3.org/2005/Atom"><channel>
<a:link rel="self" href="/feed"/><a:link rel="hub" href="https://hub.example/"/><link>/</link><image><url>logo.png</url><link>/no</link></image>
<item><guid>https://blog.example/1</guid><comments>/1#c</comments><source url="https://other.example/rss">Other</source></item>
<item><guid isPermalink="false">https://blog.example/2</guid></item>
<item><link>https://proxy.example/3</link><fb:origLink>https://blog.example/3</fb:origLink></item>
<item><link><![CDATA[https://blog.example/?p=4&amp;copy=1]]></link><enclosure url="4.mp3" type="audio/mpeg" length="12"/></item>
</channel></rss>
