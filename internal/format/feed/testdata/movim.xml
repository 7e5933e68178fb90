<entry xmlns="http://www.w3.org/2005/Atom"><id>5f1c</id><link href="xmpp:pubsub.example?;node=n;item=5f1c"/><link type="text/html" href="https://movim.example/5f1c"/>
<content type="text">*hi*</content><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><em>hi</em></div></content></entry>
