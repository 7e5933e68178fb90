<?xml version="1.0" encoding="UTF-8"?>
<ri:Resource xmlns:ri="http://www.ivoa.net/xml/RegistryInterface/v1.0"
    xmlns:vr="http://www.ivoa.net/xml/VOResource/v1.0"
    xmlns:vs="http://www.ivoa.net/xml/VODataService/v1.1"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:type="vs:DataCollection" status="active" created="2024-04-18T08:30:00Z" updated="2025-01-09T16:00:00Z">
  <title>Scanned plates, 1961 to 1988</title>
  <identifier>ivo://archive.example.org/plates</identifier>
  <curation>
    <publisher>Nightjar Observatory</publisher>
    <contact><name>Archive desk</name></contact>
  </curation>
  <content>
    <subject>astrophotography</subject>
    <description>
      4,200 glass plates of the northern Milky Way, scanned at 10 microns.

      About one plate in ten has no recorded exposure time.
    </description>
    <referenceURL>https://www.example.org/nightjar/plates</referenceURL>
  </content>
</ri:Resource>
