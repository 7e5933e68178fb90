// Extras for what is inside posts. They read well without them.
(() => {
  "use strict";

  // A player is a link until the reader asks for it, so its host hears of no other visit.
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a.v-player");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const address = new URL(link.dataset.player);
    address.searchParams.set("autoplay", "1");
    const player = document.createElement("iframe");
    player.sandbox = "allow-scripts allow-same-origin allow-popups allow-presentation";
    player.allow = "autoplay; fullscreen; picture-in-picture";
    player.referrerPolicy = "strict-origin"; // YouTube refuses to play without one
    player.title = link.textContent;
    player.src = address;
    link.replaceWith(player);
    player.focus();
  });

  // So is a picture that the planet has no copy of. One click loads all that the post has from its host.
  addEventListener("click", (event) => {
    const clicked = event.target.closest?.(".v-picture") ?? event.target.querySelector?.(":scope:is(a) .v-picture");
    if (!clicked || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const host = (link) => new URL(link.dataset.picture).host;
    for (const link of (clicked.closest(".v-content") ?? clicked.parentNode).querySelectorAll(".v-picture")) {
      if (host(link) !== host(clicked)) continue;
      const { picture: src, ...attributes } = link.dataset;
      const picture = document.createElement("img");
      for (const name of ["id", "title"]) if (link[name]) picture[name] = link[name];
      for (const [name, value] of Object.entries(attributes)) picture.setAttribute(name, value);
      Object.assign(picture, { referrerPolicy: "no-referrer", loading: "lazy", src });
      const hadFocus = link === document.activeElement;
      link.replaceWith(picture);
      if (hadFocus) Object.assign(picture, { tabIndex: -1 }).focus();
    }
  });

  // A browser keeps the whole box of a picture that it cannot load.
  function leaveText(picture) {
    if (picture.matches?.(".v-icon")) picture.remove(); // the initials are behind it
    if (!picture.matches?.(".v-content img, .v-enclosure img")) return;
    const link = picture.closest("a[href]");
    const text = document.createElement("span");
    text.textContent = picture.alt.trim() || (link?.textContent.trim() === "" ? link.hostname : "");
    text.id = picture.id;
    if (!picture.matches(".emoji, .icon, .latex, .wp-smiley")) text.className = "v-no-picture";
    picture.replaceWith(text);
  }
  addEventListener("error", (event) => leaveText(event.target), true);
  for (const picture of document.images) {
    if (picture.complete && picture.naturalWidth === 0) picture.decode().catch(() => leaveText(picture));
  }
})();
