planet
# rsync has no other host to copy to, so this stands in for it.
cat > ~/go/bin/rsync <<'END'
#!/bin/sh
cp -r "$3" ~/uploaded
END
chmod +x ~/go/bin/rsync
after_1() { has 'Five months of the evening star' ~/public_html/planet/index.html; }
guide
has 'Five months of the evening star' ~/uploaded/index.html
mkdir ~/restored
tar -xzf ~/planet-backup.tar.gz -C ~/restored
vesper -C ~/restored/planet --offline
has 'Five months of the evening star' ~/restored/planet/output/index.html
