planet
echo '<html><body><TMPL_LOOP Items><h4><TMPL_VAR title></h4></TMPL_LOOP></body></html>' > index.html.tmpl
after_1() { has '<h4>Five months of the evening star</h4>' output/index.html; grep '<id>' output/atom.xml > ~/ids; }
after_2() { test -f output/search.html; grep '<id>' output/atom.xml | diff ~/ids -; mkdir ~/pluto; cd ~/pluto; }
guide
has 'Five months of the evening star' public/index.html
vesper -c planet.ini status
