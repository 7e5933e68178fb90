# Read by .ci/package, which sets the variables.
name: vesper
arch: ${ARCH}
version: ${VERSION}
section: web
maintainer: Vesper maintainers <vesper-planet@users.noreply.github.com>
homepage: https://github.com/vesper-planet/vesper
description: |
  feed and calendar aggregator that builds a planet site
  Vesper turns many people's feeds and calendars into one static site, with
  feeds and a calendar of its own. It runs Planet Venus's configs and templates.
recommends: [ca-certificates]
suggests: [xsltproc]
umask: 0o022
contents:
  - {src: "${FILES}/vesper", dst: /usr/bin/vesper, expand: true}
  - {src: "${FILES}/man/", dst: /usr/share/man/man1/, expand: true}
  - {src: "${FILES}/completions/vesper.bash", dst: /usr/share/bash-completion/completions/vesper, expand: true}
  - {src: "${FILES}/completions/vesper.fish", dst: /usr/share/fish/vendor_completions.d/vesper.fish, expand: true}
  - {src: "${FILES}/completions/vesper.zsh", dst: /usr/share/zsh/vendor-completions/_vesper, expand: true}
  - {src: .ci/deb/vesper.service, dst: /usr/lib/systemd/system/vesper.service}
  - {src: .ci/deb/vesper.timer, dst: /usr/lib/systemd/system/vesper.timer}
  - {src: .ci/deb/vesper-serve.service, dst: /usr/lib/systemd/system/vesper-serve.service}
  - {src: README.md, dst: /usr/share/doc/vesper/README.md}
  - {src: CHANGELOG.md, dst: /usr/share/doc/vesper/CHANGELOG.md}
  - {src: "${FILES}/docs/", dst: /usr/share/doc/vesper/docs, type: tree, expand: true}
  - {src: "${FILES}/examples/", dst: /usr/share/doc/vesper/examples, type: tree, expand: true}
scripts:
  postinstall: .ci/deb/postinst
  preremove: .ci/deb/prerm
  postremove: .ci/deb/postrm
