<br /><b>Warning</b>: oops
<?xml version="1.0"?>
<rss><channel><item><title>Whole</title></item><item><title>Half</title><description>So