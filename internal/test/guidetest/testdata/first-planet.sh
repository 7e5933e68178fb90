after_1() { has 'Five months of the evening star' output/index.html; has 'A heron at breakfast' output/index.html; }
guide
vesper check --strict
has 'The Veil in two nights' output/index.html
lacks 'A heron at breakfast' output/index.html
