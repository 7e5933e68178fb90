<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://purl.org/rss/1.0/" xmlns="urn:other">
<r:Description>not the subtitle</r:Description>
<s:channel r:about="urn:feed"><s:title>Old</s:title></s:channel>
<s:item r:about="https://blog.example/1"><description>wrong</description><s:description>right</s:description></s:item>
</r:RDF>
