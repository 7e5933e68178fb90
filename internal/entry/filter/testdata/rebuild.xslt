<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:atom="http://www.w3.org/2005/Atom" xmlns="http://www.w3.org/2005/Atom">
  <xsl:param name="title"/>
  <xsl:template match="/atom:entry">
    <xsl:if test="$title">
      <entry>
        <title><xsl:value-of select="$title"/></title>
        <xsl:copy-of select="atom:link | atom:author | atom:category | atom:content | atom:updated"/>
      </entry>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
