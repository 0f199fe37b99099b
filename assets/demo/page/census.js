// The page behind Tokay's demo. It is slow on purpose: see fitBar and shiftHistory.
const SITES = 72;
const NIGHTS = 8;
const readings = new Float64Array(4_000_000);
let seed = 1;

function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

function countGeckos() {
  return Array.from({ length: 20_000 }, () => ({
    site: Math.floor(random() * SITES),
    grams: 150 + random() * 250,
  }));
}

function rankSites(sightings) {
  const sites = Array.from({ length: SITES }, (_, i) => ({ name: `Site ${i + 1}`, grams: 0 }));
  for (const { site, grams } of JSON.parse(JSON.stringify(sightings))) {
    sites[site].grams += grams;
  }
  return sites.sort((a, b) => b.grams - a.grams);
}

// Moves 32 MB to make room for one number, where a ring buffer would move nothing.
function shiftHistory(grams) {
  readings.copyWithin(1, 0);
  readings[0] = grams;
}

function drawHistory() {
  const context = document.getElementById("history").getContext("2d");
  context.clearRect(0, 0, 900, 160);
  context.fillStyle = "#0f7b8a";
  for (let i = 0; i < 180; i++) {
    const height = readings[i] / 400;
    context.fillRect(i * 5, 160 - height, 4, height);
  }
}

// Reading offsetWidth after the previous row's change forces a layout for every row.
function fitBar(row, share) {
  const room = row.querySelector(".track").offsetWidth;
  row.querySelector(".bar").style.width = `${room * share}px`;
}

function renderSites(sites) {
  const list = document.getElementById("sites");
  list.innerHTML = sites
    .map(({ name }) => `<div class="site">${name}<div class="track"><div class="bar"></div></div></div>`)
    .join("");
  sites.forEach(({ grams }, i) => fitBar(list.children[i], grams / sites[0].grams));
}

function measure(name, step) {
  const start = performance.now();
  const result = step();
  performance.measure(name, { start });
  return result;
}

function showNight(night) {
  const sites = measure("Count", () => rankSites(countGeckos()));
  measure("History", () => {
    for (const { grams } of sites.slice(0, 60)) {
      shiftHistory(grams);
    }
    drawHistory();
  });
  measure("Render", () => renderSites(sites));
  setTimeout(() => (night < NIGHTS ? showNight(night + 1) : window.close()), 80);
}

addEventListener("load", () => setTimeout(() => showNight(1), 300));
