// Shows a kept copy when a page can't be fetched, or is too slow in coming. The pages themselves
// do the keeping, so an upgrade can replace this script at any moment and lose nothing.
const CACHE = "starlite";
const LIST = "/app/kept/";
const HOME = "/app/offline/";
const FRONT_DOORS = ["/", "/start/", "/app/start/", HOME];
const PATIENCE_MS = 5000;
const LONG_PATIENCE_MS = 30000;
const SERVER_IS_DOWN = [502, 503, 504];
// A static file's name holds a hash of its content, so a copy of it can't be out of date.
const NEVER_CHANGES = /^\/static\/.*\.[0-9a-f]{12}\.\w+$/;

const stored = (address) => caches.match(address, { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);

async function copyOf(path) {
  const pages = (await (await stored(LIST))?.json()) ?? [];
  const page = pages.find(({ addresses }) => addresses.includes(path));
  return page && stored(page.address);
}

// Returns the whole answer, or nothing if the network fails or takes longer than this.
async function within(milliseconds, answer) {
  const whole = answer.then(async (response) => {
    await response.clone().arrayBuffer();
    return response;
  });
  const timeUp = new Promise((resolve) => setTimeout(resolve, milliseconds));
  return Promise.race([whole.catch(() => undefined), timeUp]);
}

async function page(request) {
  const { pathname, searchParams } = new URL(request.url);
  const asked = searchParams.has("offline") && (await copyOf(pathname));
  if (asked) return asked;
  const answer = fetch(request);
  answer.catch(() => {}); // It is looked at below, and may fail before then.
  const own = await copyOf(pathname);
  const fallback = own ?? (await stored(HOME));
  if (!fallback) return answer;
  const isInAHurry = (own || FRONT_DOORS.includes(pathname)) && !searchParams.has("online");
  const live = await within(isInAHurry ? PATIENCE_MS : LONG_PATIENCE_MS, answer);
  return !live || (own && SERVER_IS_DOWN.includes(live.status)) ? fallback : live;
}

async function file(request) {
  const copy = await stored(request.url);
  if (!copy) return fetch(request);
  if (NEVER_CHANGES.test(new URL(request.url).pathname)) return copy;
  return (await within(PATIENCE_MS, fetch(request))) ?? copy;
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== "GET") return;
  // Every page's address ends in a slash and no download's does, so downloads are left alone.
  if (request.mode === "navigate") {
    if (pathname.endsWith("/")) event.respondWith(page(request));
  } else if (pathname.startsWith("/static/") || request.destination === "image") {
    event.respondWith(file(request));
  }
});
