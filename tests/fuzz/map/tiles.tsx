<tileset tilewidth="8" tileheight="8" margin="0" spacing="0" objectalignment="center">
 <tileoffset x="1" y="-1"/>
 <image source="sheet.pgm" trans="303030"/>
 <tile id="0" type="spawn">
  <animation><frame tileid="0" duration="100"/><frame tileid="1" duration="50"/></animation>
 </tile>
 <tile id="1"><objectgroup>
  <object x="0" y="0" width="6" height="6"/>
  <object x="1" y="1"><polygon points="0,0 4,0 0,4"/></object>
 </objectgroup></tile>
</tileset>
