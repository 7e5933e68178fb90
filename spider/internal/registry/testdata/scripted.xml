<?xml version="1.0"?>
<?xml-stylesheet type="text/xsl" href="#RUN"?>
<!DOCTYPE VOResources [<!ENTITY tag "RUN">]>
<VOResources xmlns:h="http://www.w3.org/1999/xhtml" xmlns:l="http://www.w3.org/1999/xlink" xml:base="javascript:RUN">
  <resource onload="RUN" h:style="RUN">
    <identifier>ivo://hilltop/scripted</identifier>
    <shortName>Plain<h:script>RUN</h:script></shortName>
    <?pi RUN?>
    <svg xmlns="http://www.w3.org/2000/svg"><script>&tag;</script></svg>
    <math xmlns="http://www.w3.org/1998/Math/MathML" href="RUN"/>
    <x:stylesheet xmlns:x="http://www.w3.org/1999/XSL/Transform" id="RUN"/>
    <coverage>
      <h:iframe src="RUN"/>
      <a l:href=" Java&#9;Script:RUN" only="kept"/>
      <b l:href="ivo://hilltop/frames#icrs"/>
    </coverage>
  </resource>
</VOResources>
