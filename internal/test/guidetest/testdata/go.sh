# The examples write to the working folder, so they are built in the checkout and run here.
go() {
	if [ "$1" = run ]; then
		HOME=$REAL_HOME command go -C "$CHECKOUT" build -o "$GUIDE_HOME/example" "$2"
		~/example "${@:3}"
	else # "go doc" would ask the network about modules that no build needs
		[ "$1" = doc ]
		HOME=$REAL_HOME command go -C "$CHECKOUT" list -f '{{.Doc}}' "$2"
	fi
}
guide
has 'Five months of the evening star' output/index.html
has 'Five months of the evening star' ~/log
has 'Choir rehearsal' ~/log
has 'Package spider' ~/log
