// Paths glide by a CSS transition of `d` (player.css). Safari lacks that property, so there SMIL does the same.
const getCommands = (pathData) => pathData.replace(/[^a-z]/gi, "");

function animatePath({ target: path, oldValue: from }) {
  const to = path.getAttribute("d");
  if (!path.matches(".stage path[id]") || !from || !to || getCommands(from) !== getCommands(to)) return;
  const animation = document.createElementNS(path.namespaceURI, "animate");
  const attributes = { attributeName: "d", from, to, begin: "indefinite", dur: "0.3s", calcMode: "spline", keyTimes: "0;1", keySplines: ".25 .1 .25 1" };
  for (const [name, value] of Object.entries(attributes)) animation.setAttribute(name, value);
  path.replaceChildren(animation);
  animation.beginElement();
}

if (!CSS.supports("d", 'path("M0 0")')) {
  new MutationObserver((mutations) => {
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches && !document.querySelector(".dragging")) mutations.forEach(animatePath);
  }).observe(document.body, { subtree: true, attributeFilter: ["d"], attributeOldValue: true });
}
