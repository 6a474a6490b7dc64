// Added by --watch only. Waits for news from the server, and reloads at the same scroll position.
(async () => {
  const edition = Number(document.currentScript.dataset.edition);
  const banner = document.createElement("pre");
  banner.setAttribute("role", "alert");
  banner.style.cssText =
    "position:fixed;inset:0 0 auto;margin:0;padding:1em;background:#fff3ec;border:0;border-bottom:2px solid #d55e00;white-space:pre-wrap";
  history.scrollRestoration = "manual";
  await document.fonts.ready;
  scrollTo(0, Number(sessionStorage.getItem("scroll")));
  addEventListener("pagehide", () => sessionStorage.setItem("scroll", scrollY));
  for (let event = ""; ; ) {
    const news = await fetch(`news?${event}`).then((response) => response.json(), () => ({ stopped: true }));
    if (news.stopped) return;
    if (news.edition !== edition) return location.reload();
    event = news.event;
    banner.textContent = news.error;
    if (news.error) document.body.append(banner);
    else banner.remove();
  }
})();
