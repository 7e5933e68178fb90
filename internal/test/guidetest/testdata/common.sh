set -eEu
trap 'echo "failed: $BASH_COMMAND"' ERR

# Go keeps its caches and settings in the real home folder.
REAL_HOME=$HOME
export HOME=$GUIDE_HOME NOW=2027-06-01T12:00:00Z PATH=$GUIDE_HOME/go/bin:$PATH
mkdir -p ~/go/bin
cat > ~/go/bin/vesper <<'END'
#!/bin/sh
exec "$BINARY" ${NOW:+--now "$NOW"} "$@"
END
chmod +x ~/go/bin/vesper

has() { grep -rqF -- "$1" "$2" || { echo "$2 lacks $1"; exit 1; }; }
lacks() { test -e "$2"; if grep -rlF -- "$1" "$2"; then echo "$2 has $1"; exit 1; fi; }
planet() { mkdir ~/planet; cd ~/planet; }

# step follows each block of commands, and calls after_1, after_2 and so on if they are defined.
steps=0
step() {
	steps=$((steps + 1))
	if declare -F "after_$steps" > /dev/null; then "after_$steps"; fi
}
