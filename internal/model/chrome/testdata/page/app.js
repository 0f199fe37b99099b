// Each function has one fault that a finding should name. With "?healthy" the page only animates.
const rows = document.getElementById("rows");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function spin(ms) {
  let sum = 0;
  for (const end = Date.now() + ms; Date.now() < end; ) {
    for (let i = 0; i < 1e5; i++) sum += Math.sqrt(i);
  }
  return sum;
}

function priceOrders() {
  const start = performance.now();
  let sum = 0;
  for (let i = 0; i < 6e7; i++) sum += Math.sqrt(i);
  performance.measure("price orders", { start });
  return sum;
}

function fitRows() {
  for (const row of [...rows.children].slice(0, 40)) {
    rows.style.width = rows.offsetWidth - 7 + "px";
    row.style.height = row.offsetHeight + 1 + "px";
  }
}

function keepHistory() {
  let history = [];
  for (let i = 0; i < 2e6; i++) {
    history.push({ id: i, tags: [i] });
    if (history.length > 5e5) history = [];
  }
}

async function loadPages() {
  for (let page = 0; page < 5; page++) await (await fetch("slow.json?page=" + page)).text();
}

async function main() {
  for (let i = 0; i < 300; i++) rows.appendChild(document.createElement("p")).textContent = "order line ".repeat(30);
  await pause(200);
  if (location.search === "?healthy") {
    for (let frame = 0; frame < 60; frame++) {
      await new Promise(requestAnimationFrame);
      rows.firstChild.textContent = rows.offsetHeight + frame;
    }
  } else {
    for (const step of [priceOrders, fitRows, keepHistory, loadPages]) {
      await step();
      await pause(100);
    }
    await fetch("moved");
    await fetch("broken").catch(() => {});
    document.getElementById("sort").onclick = () => spin(150);
  }
  performance.mark("done");
  document.title = "done";
}

main();
