/**
 * Draw a slide's figure as large as there is room for. Text keeps its size.
 * @param {Element} slide
 */
function fit(slide) {
  const room = /** @type {HTMLElement} */ (slide.querySelector(".room:has(.panel)"));
  for (let percent = 200; room && percent >= 50; percent -= 4) {
    room.style.setProperty("--scale", String(percent / 100));
    if (room.scrollHeight <= room.clientHeight && room.scrollWidth <= room.clientWidth) break;
  }
}

// A figure is measured again whenever it changes size, as when its controls arrive.
const watcher = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const slide = target.closest("section");
    if (slide) requestAnimationFrame(() => fit(slide));
  }
});
for (const figure of document.querySelectorAll(".linreg-figure, .text")) watcher.observe(figure);

Reveal.on("slidechanged", (event) => fit(event.currentSlide));
Reveal.on("fragmentshown", () => fit(Reveal.getCurrentSlide()));
Reveal.on("pdf-ready", () => Reveal.getSlides().forEach(fit));
Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0.02,
  center: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  pdfSeparateFragments: false,
  plugins: [RevealNotes],
});

// After a slider or a handle has been dragged, the arrow keys go back to turning the slides.
addEventListener("pointerup", () => {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
});
