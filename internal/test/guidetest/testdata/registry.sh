planet
guide
vesper check --strict
has 'ivo://archive.example.org/plates' output/registry
has 'A survey of variable stars' output/index.html
lacks 'A survey of variable stars' output/registry
