<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
  <Relationship Id="styles" Target="styles.xml"
    Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/styles"/>
  <Relationship Id="numbering" Target="numbering.xml"
    Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/numbering"/>
  <Relationship Id="settings" Target="settings.xml"
    Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/settings"/>
  <Relationship Id="footer" Target="footer.xml"
    Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/footer"/>
{}</Relationships>
