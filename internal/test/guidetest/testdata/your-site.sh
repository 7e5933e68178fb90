planet
cp "$CHECKOUT/themes/default/assets/icon.svg" logo.svg
guide
vesper check --strict
for part in 'logo.svg' 'site.css' 'Sextant 2.0 is out' 'href="about.html"' 'custom.css' 'aria-current="true">Latest' '<h1 class="v-name">'; do has "$part" output/index.html; done
has '<h1>About Planet Sextant</h1>' output/about.html
test "$(grep -o '<h1' output/about.html | wc -l)" -eq 1
lacks 'aria-current="true">Latest' output/about.html
grep -o 'embed/[a-z]*.html' ../home.html | while read -r list; do test -f "output/$list"; done
