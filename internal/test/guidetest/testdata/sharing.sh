NOW= # the certificate is made by the machine's clock
eventually() { for _ in {1..300}; do if "$@" 2> /dev/null; then return; fi; command sleep 0.1; done; "$@"; }
listens() { (: > "/dev/tcp/127.0.0.1/$1"); }
deleted() { ! grep -q 'under the' reader/output/index.html; }
sleep() { eventually deleted; }
after_1() { eventually listens 15222; }
after_2() { eventually listens 8080; }
after_3() { has 'under the mat' reader/output/index.html; }
after_4() { has 'under the flowerpot' reader/output/index.html; }
guide
has 'The copy is gone.' ~/log
