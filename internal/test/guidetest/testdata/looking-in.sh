planet
cat > config.ini <<'END'
[Planet]
name = Planet Nightjar
link = https://planet.example.org/
[https://old.example.org/feed.xml]
name = The Shed Observatory
[https://ended.example.org/feed.xml]
name = Overcast Again
[https://photos.example.net/feed.xml]
END
vesper
has 'A heron at breakfast' output/index.html
after_1() { has 'Overcast Again' ~/log; }
guide
has 'formerly = https://old.example.org/feed.xml' config.ini
test "$(grep -c '>Five months of the evening star<' output/index.html)" -eq 1
has 'The Veil in two nights' output/index.html
lacks 'A heron at breakfast' output
has 'is on' ~/log
