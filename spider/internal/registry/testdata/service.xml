<?xml version="1.0" encoding="UTF-8"?>
<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/" xmlns:q1="http://www.ivoa.net/xml/VODataService/v1.1"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <ListRecords>
    <record>
      <header><identifier>ivo://Hilltop/Comets</identifier></header>
      <metadata>
        <ri:Resource xmlns="" xmlns:ri="http://www.ivoa.net/xml/RegistryInterface/v1.0" xsi:type="q1:CatalogService"
                     status="active" created="2020-01-02T03:04:05.678" updated="2021-01-02T03:04:05Z">
          <title>  Comets
            with q &lt; 1 AU </title>
          <identifier> ivo://Hilltop/Comets </identifier>
          <curation>
            <publisher>Hilltop Observatory</publisher>
            <creator><name/></creator>
            <creator><name>Orbit group</name></creator>
            <contributor/>
            <contributor>Night staff</contributor>
            <contact><name>Front desk</name></contact>
          </curation>
          <content>
            <subject/>
            <subject> comets </subject>
            <description>
              Orbits &amp; magnitudes,
              nightly.

              No &lt;b&gt; here.
            </description>
            <referenceURL>
              https://hilltop.example/comets
            </referenceURL>
          </content>
          <capability standardID="ivo://ivoa.net/std/ConeSearch">
            <description>Not the record's description.</description>
            <interface><accessURL use="base">https://hilltop.example/cone?</accessURL></interface>
          </capability>
        </ri:Resource>
      </metadata>
    </record>
    <record><header status="deleted"><identifier>ivo://Hilltop/Gone</identifier></header></record>
    <record>
      <header status="deleted"><identifier>ivo://hilltop/header-wins</identifier></header>
      <metadata><Resource status="active"><identifier>ivo://hilltop/header-wins</identifier></Resource></metadata>
    </record>
    <record>
      <header><identifier>ivo://hilltop/idle</identifier></header>
      <metadata><Resource status="inactive"><identifier>ivo://hilltop/idle</identifier></Resource></metadata>
    </record>
    <resumptionToken/>
  </ListRecords>
</OAI-PMH>
