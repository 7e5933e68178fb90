<?xml version="1.0" encoding="UTF-8"?>
<ri:Resource xmlns:ri="http://www.ivoa.net/xml/RegistryInterface/v1.0"
    xmlns:vr="http://www.ivoa.net/xml/VOResource/v1.0"
    xmlns:vs="http://www.ivoa.net/xml/VODataService/v1.1"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:type="vs:CatalogService" status="active" created="2025-03-11T12:00:00Z" updated="2025-05-27T09:15:00Z">
  <title>Variable star light curves</title>
  <identifier>ivo://archive.example.org/variables</identifier>
  <curation>
    <publisher>Nightjar Observatory</publisher>
    <contact><name>Archive desk</name></contact>
  </curation>
  <content>
    <subject>variable-stars</subject>
    <description>
      Nightly V magnitudes of 830 long-period variables, searchable by position.
    </description>
    <referenceURL>https://www.example.org/nightjar/variables</referenceURL>
  </content>
  <capability standardID="ivo://ivoa.net/std/ConeSearch">
    <interface xsi:type="vs:ParamHTTP" role="std">
      <accessURL use="base">https://data.example.org/variables/cone?</accessURL>
    </interface>
  </capability>
</ri:Resource>
