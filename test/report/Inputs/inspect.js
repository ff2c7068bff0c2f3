// Runs in a page that holds each report in a frame, and writes down what the browser made of them.
function* faults(view, page) {
  if (page.documentElement.scrollWidth > view.innerWidth) yield "is wider than its window";
  if (page.querySelector("script, img, iframe, object")) yield "has active or outside content";
  if (view.performance.getEntriesByType("resource").length) yield "loads another file";
  for (const link of page.querySelectorAll("a"))
    if (!page.getElementById(link.getAttribute("href").slice(1)))
      yield `has a dead link to ${link.getAttribute("href")}`;
  for (const text of page.querySelectorAll("svg text"))
    if (text.checkVisibility() && text.getScreenCTM().a && text.getScreenCTM().a < 0.8)
      yield "has shrunk its chart";
}

// In percent of the width of `frame`.
function extent(part, frame) {
  const own = part.getBoundingClientRect(), all = frame.getBoundingClientRect();
  const percent = (x) => Math.round((100 * (x - all.left)) / all.width);
  return `${percent(own.left)}-${percent(own.right)}%`;
}

function* drawings(section) {
  for (const part of section.querySelectorAll(".bar > i, .underbar"))
    yield `bar ${extent(part, part.closest(".trough"))} ${part.title}`;
  for (const part of section.querySelectorAll(".strip > *"))
    yield `strip ${extent(part, part.parentNode)} ${part.title}`;
  for (const lane of section.querySelectorAll(".lane svg"))
    yield `lane ${lane.ariaLabel} reaches ${Math.round(lane.firstChild.getBBox().height)}%`;
  for (const tip of section.querySelectorAll("circle title"))
    if (tip.closest("svg").checkVisibility()) yield `point ${tip.textContent}`;
}

addEventListener("load", () => {
  const lines = [];
  for (const frame of document.querySelectorAll("iframe")) {
    const page = frame.contentDocument;
    lines.push(`== ${frame.getAttribute("src")} at ${frame.width}`);
    for (const details of page.querySelectorAll("details")) details.open = true;
    for (const fault of faults(frame.contentWindow, page)) lines.push(`FAULT: it ${fault}`);
    for (const section of page.querySelectorAll("header, section"))
      lines.push(section.innerText.replace(/\s+/g, " "), ...drawings(section));
  }
  document.body.textContent = encodeURIComponent(lines.join("\n"));
});
