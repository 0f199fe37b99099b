// Records the page beside this file in Chromium, with the categories of DevTools' Performance panel.
//
//     unshare -n sh -c 'ip link set lo up && node record.mjs page.json.gz [?healthy]'
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const [output, query = ""] = process.argv.slice(2);
const categories = process.env.CATEGORIES?.split(",") ?? [
  "devtools.timeline", "v8.execute", "blink.user_timing", "loading", "disabled-by-default-devtools.timeline",
  "disabled-by-default-devtools.screenshot", "disabled-by-default-v8.cpu_profiler",
];
const types = { html: "text/html", css: "text/css", js: "text/javascript", json: "application/json" };

const server = createServer(async (request, response) => {
  const name = new URL(request.url, "http://localhost").pathname.slice(1) || "index.html";
  const type = types[name.split(".").pop()];
  await pause(name.startsWith("slow") ? 120 : 0);
  if (name === "moved") {
    response.writeHead(302, { location: "target.json" }).end();
  } else if (name === "broken") {
    request.socket.destroy();
  } else if (!type) {
    response.writeHead(404).end();
  } else {
    const body = name.endsWith(".json") ? "{}" : readFileSync(new URL("page/" + name, import.meta.url));
    response.writeHead(200, { "content-type": type }).end(body);
  }
}).listen(8000, "127.0.0.1");

const folder = mkdtempSync(join(tmpdir(), "chromium-"));
const browser = spawn("chromium", [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=400,300",
  "--user-data-dir=" + folder, ...(process.getuid() === 0 ? ["--no-sandbox"] : []), "about:blank",
], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });

// The protocol's messages are JSON, each followed by a zero byte.
const waiting = new Map();
const traceEvents = [];
let unread = "";
browser.stdio[4].setEncoding("utf8").on("data", (text) => {
  const messages = (unread + text).split("\0");
  unread = messages.pop();
  for (const message of messages.map((json) => JSON.parse(json))) {
    if (message.method === "Tracing.dataCollected") traceEvents.push(...message.params.value);
    waiting.get(message.id ?? message.method)?.(message.result);
  }
});
const waitFor = (key) => new Promise((resolve) => waiting.set(key, resolve));
let lastID = 0;
function send(method, params = {}, sessionId = undefined) {
  browser.stdio[3].write(JSON.stringify({ id: ++lastID, method, params, sessionId }) + "\0");
  return waitFor(lastID);
}

const { targetId } = await send("Target.createTarget", { url: "about:blank" });
const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
const sendToPage = (method, params) => send(method, params, sessionId);
await pause(3000);
await sendToPage("Tracing.start", { traceConfig: { includedCategories: categories, excludedCategories: ["*"] } });
await sendToPage("Page.navigate", { url: "http://127.0.0.1:8000/" + query });
while ((await send("Target.getTargetInfo", { targetId })).targetInfo.title !== "done") await pause(200);
for (const type of ["mousePressed", "mouseReleased"]) {
  await sendToPage("Input.dispatchMouseEvent", { type, x: 10, y: 10, button: "left", clickCount: 1 });
}
await pause(300);
sendToPage("Tracing.end");
await waitFor("Tracing.tracingComplete");
writeFileSync(output, gzipSync(JSON.stringify({ traceEvents }), { level: 9 }));

browser.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
send("Browser.close");
server.close();
