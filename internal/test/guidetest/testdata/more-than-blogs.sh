planet
vesper init
after_1() { has 'feeds/videos.xml?channel_id=UCnightjar' config.ini; }
guide
vesper check --strict
for shown in 'Noctilucent clouds' 'The dome is open' 'hqdefault.jpg' 'v2.0.0'; do has "$shown" output/index.html; done
for dropped in 'Lunch was good' 'in ten seconds' 'v2.1.0-rc1'; do lacks "$dropped" output/index.html; done
