<deleted-entry xmlns="http://purl.org/atompub/tombstones/1.0" ref="gone"/>
