// Puts the desk's chat on a shop's site: <script src="https://help.example.com/widget.js" defer></script>
(() => {
  const script = document.currentScript;
  const desk = new URL(script.src).origin;
  const { label = "Help", tokenUrl } = script.dataset;

  // A constructed sheet in a shadow root: the site's styles stay out, and its content security policy has no objection.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial; }
    button, iframe { position: fixed; z-index: 2147483000; right: 16px; border: 0; box-shadow: 0 6px 28px rgb(0 0 0 / 0.25); }
    button { bottom: 16px; min-width: 48px; height: 48px; padding: 0 20px; border-radius: 24px; background: #0d6e63; color: #fff; font: 600 15px system-ui, sans-serif; cursor: pointer; }
    button:focus-visible { outline: 2px solid #0d6e63; outline-offset: 2px; }
    button[aria-expanded="true"] { padding: 0; font-size: 24px; font-weight: 400; }
    iframe { bottom: 76px; width: 400px; height: min(680px, 100dvh - 92px); border-radius: 16px; background: #fff; }
    @media (max-width: 480px) {
      iframe { right: 6px; bottom: 62px; width: calc(100vw - 12px); height: calc(100dvh - 68px); }
      button[aria-expanded="true"] { bottom: 7px; }
    }`);
  const host = document.createElement("cartwise-widget");
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];

  const frame = Object.assign(document.createElement("iframe"), { title: label, hidden: true });
  const button = Object.assign(document.createElement("button"), { textContent: label, ariaLabel: label, ariaExpanded: "false" });
  root.append(button);

  // Fetched on opening, because a token lasts only minutes. No token means that nobody is signed in to the site.
  async function firstPage() {
    if (!tokenUrl) return `${desk}/widget`;
    const token = await fetch(tokenUrl, { cache: "no-store" })
      .then((response) => (response.ok && !response.redirected ? response.text() : ""))
      .catch(() => "");
    return `${desk}/widget/enter#${encodeURIComponent(token.trim())}`;
  }

  let loading;
  button.addEventListener("click", async () => {
    frame.hidden = !frame.hidden;
    button.ariaExpanded = String(!frame.hidden);
    button.textContent = frame.hidden ? label : "\u00d7";
    loading ??= firstPage().then((page) => root.append(Object.assign(frame, { src: page })));
    await loading;
    if (!frame.hidden) frame.focus();
  });

  if (document.body) document.body.append(host);
  else addEventListener("DOMContentLoaded", () => document.body.append(host));
})();
