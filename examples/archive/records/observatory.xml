<?xml version="1.0" encoding="UTF-8"?>
<ri:Resource xmlns:ri="http://www.ivoa.net/xml/RegistryInterface/v1.0"
    xmlns:vr="http://www.ivoa.net/xml/VOResource/v1.0"
    xmlns:vs="http://www.ivoa.net/xml/VODataService/v1.1"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:type="vr:Organisation" status="active" created="2023-02-06T10:00:00Z" updated="2023-02-06T10:00:00Z">
  <title>Nightjar Observatory</title>
  <identifier>ivo://archive.example.org/observatory</identifier>
  <curation>
    <publisher>Nightjar Observatory</publisher>
    <contact><name>Archive desk</name></contact>
  </curation>
  <content>
    <subject>observatories</subject>
    <description>
      A hilltop observatory with two small telescopes, which has watched variable
      stars and meteors since 1961.
    </description>
    <referenceURL>https://www.example.org/nightjar/observatory</referenceURL>
  </content>
</ri:Resource>
