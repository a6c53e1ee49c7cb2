// Returns what is wrong with the page's layout, as a list of sentences.
({ least, leastWorking, mayScroll }) => {
  const faults = [];
  const page = document.documentElement;
  if (page.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  if (!mayScroll && page.scrollHeight > innerHeight) faults.push("the page scrolls");
  for (const box of document.querySelectorAll("#working, #story")) {
    if (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1) faults.push(`#${box.id} overflows`);
  }
  const next = document.getElementById("next")?.getBoundingClientRect();
  if (next && next.bottom > innerHeight) faults.push("Next is out of reach");

  const texts = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    const shown = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!node.data.trim() || !shown || element.closest("title, select, noscript, [inert]")) continue;
    const figure = element.closest("svg.picture");
    const size = parseFloat(getComputedStyle(element).fontSize) * (figure ? figure.getScreenCTM().a : 1);
    const isScript = element.matches(":is(msub, msup) > :last-child");
    const wanted = element.closest(".why, .line, .fact") && !isScript ? leastWorking : least;
    if (size < wanted - 0.05) faults.push(`"${node.data}" is ${size.toFixed(1)} px`);
    const range = document.createRange();
    range.selectNode(node);
    for (const rect of figure || element.closest("math") ? [element.getBoundingClientRect()] : range.getClientRects()) {
      // A line's box is taller than its letters, so only the middle em counts.
      const upright = element.getAttribute("transform")?.includes("rotate");
      const across = upright ? Math.max(rect.width - size, 0) / 2 : 0;
      const down = upright ? 0 : Math.max(rect.height - size, 0) / 2;
      const box = { left: rect.left + across, right: rect.right - across, top: rect.top + down, bottom: rect.bottom - down };
      const frame = (figure ?? element.closest("#working") ?? page).getBoundingClientRect();
      const outside = box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
      if (outside && !element.closest(".sheet")) faults.push(`"${node.data}" is cut off`);
      // A wide table scrolls within its own box, which hides the rest of it.
      box.right = Math.min(box.right, element.closest(".sheet")?.getBoundingClientRect().right ?? Infinity);
      texts.push({ ...box, text: node.data, floats: Boolean(mayScroll && element.closest("#transport")) });
    }
  }
  texts.forEach((a, index) => {
    for (const b of texts.slice(index + 1)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 1 && a.floats === b.floats) faults.push(`"${a.text}" overlaps "${b.text}"`);
    }
  });
  return faults;
}
