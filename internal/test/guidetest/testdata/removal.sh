planet
after_1() { has 'Sent too soon' output/index.html; lacks 'the glare hides the shape' output; }
after_2() { lacks 'Sent too soon' output; has 'Sent too soon' cache; }
after_3() { lacks 'The Veil in two nights' output; has 'The Veil in two nights' cache; }
guide
lacks 'The Veil in two nights' .
has 'erased:' config.ini
has 'Five months of the evening star' output/index.html
