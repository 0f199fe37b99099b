"use strict";

// Lets the reader zoom each flame graph. Without this script, the graphs are still whole pictures.
for (const figure of document.querySelectorAll(".flame")) {
  setUpZoom(figure);
}

/** @param {Element} figure */
function setUpZoom(figure) {
  const button = figure.querySelector("button");
  // Left and right are percentages of the whole graph.
  const whole = { left: 0, right: 100, top: 0 };
  const boxes = [...figure.querySelectorAll("svg svg")].map((element) => {
    const left = parseFloat(element.getAttribute("x"));
    const right = left + parseFloat(element.getAttribute("width"));
    return { element, left, right, top: Number(element.getAttribute("y")) };
  });

  /** @param {{left: number, right: number, top: number}} target */
  function zoomTo(target) {
    const scale = 100 / (target.right - target.left);
    // Positions are rounded, so a neighbour can seem to reach a hair into the target.
    const leastWidth = 0.001 * scale;
    for (const box of boxes) {
      const left = Math.max(0, (box.left - target.left) * scale);
      const right = Math.min(100, (box.right - target.left) * scale);
      const isOutside = right - left < leastWidth;
      box.element.classList.toggle("outside", isOutside);
      box.element.classList.toggle("caller", box.top < target.top);
      if (!isOutside) {
        box.element.setAttribute("x", `${left}%`);
        box.element.setAttribute("width", `${right - left}%`);
        fitName(box.element, right - left);
      }
    }
    button.disabled = target === whole;
  }

  for (const box of boxes) {
    fitName(box.element, box.right - box.left);
    box.element.addEventListener("click", () => zoomTo(box));
  }
  button.addEventListener("click", () => zoomTo(whole));
  figure.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      zoomTo(whole);
    }
  });
}

/**
 * Hides the name of a box that has room for only a letter or two.
 * @param {Element} element
 * @param {number} width as a percentage of the graph's
 */
function fitName(element, width) {
  const narrowestNamed = 2;
  element.classList.toggle("narrow", width < narrowestNamed);
}
