<?xml version="1.0"?>
<!-- a list -->
<opml><!-- its head --><head><title>List</title></head><body/></opml>
