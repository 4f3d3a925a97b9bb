// Keeps copies of the pages that the server lists, for the service worker to show with no network.
const offlineCopies = (() => {
  const CACHE = "starlite";
  const LIST = "/app/kept/";
  const OPENED = "starlite opened";
  const MOST_OPENED = 12;
  const PATIENCE_MS = 15000;

  // On a weak signal a request may never end, so every one is given up after a while. The header
  // has the server draw a page as a copy, and leave the browser's cookies alone.
  async function request(address, options) {
    const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS), headers: { "X-Offline-Copy": "yes" }, ...options });
    if (!response.ok || response.redirected) throw new Error(`The server answered ${response.status}.`);
    return response;
  }

  // Each visit is an address, with the character and the campaign that it showed.
  const visits = () => JSON.parse(localStorage.getItem(OPENED)) ?? [];

  function noteVisit(visit) {
    const others = visits().filter(({ address }) => address !== visit.address);
    localStorage.setItem(OPENED, JSON.stringify([visit, ...others].slice(0, MOST_OPENED)));
  }

  async function kept() {
    const stored = await caches.match(LIST, { cacheName: CACHE });
    return stored ? stored.json() : [];
  }

  const pageAt = async (address) => (await kept()).find((page) => page.addresses.includes(address));

  async function wanted() {
    const query = new URLSearchParams();
    for (const { sheet, campaign } of visits()) {
      if (sheet) query.append("sheet", sheet);
      if (campaign) query.append("campaign", campaign);
    }
    const { edition, pages } = await (await request(`${LIST}?${query}`)).json();
    return pages.map((page) => {
      // At a table, Tonight's address shows a player's sheet.
      const others = visits().filter(({ sheet }) => sheet && sheet === page.character);
      const addresses = [page.address, ...others.map(({ address }) => address)];
      return { ...page, addresses, version: `${edition} ${page.version}` };
    });
  }

  function filesNamedIn(html) {
    const page = new DOMParser().parseFromString(html, "text/html");
    const users = [...page.querySelectorAll("link[href], use[href], script[src], img[src]")];
    return users.map((user) => user.getAttribute("href") ?? user.getAttribute("src"));
  }

  // Returns the addresses of these files and of those that they name, once all are in the cache.
  async function keepFiles(cache, named, base = location.origin) {
    const urls = named.filter((name) => !name.startsWith("#")).map((name) => new URL(name, base));
    const own = urls.filter(({ origin }) => origin === location.origin);
    const lists = [...new Set(own.map(({ origin, pathname, search }) => origin + pathname + search))].map(async (file) => {
      if (!(await cache.match(file, { ignoreVary: true }))) await cache.put(file, await request(file));
      if (!file.endsWith(".css")) return [file];
      const styles = await (await cache.match(file, { ignoreVary: true })).text();
      const inner = [...styles.matchAll(/url\("([^"]+)"\)/g)].map((found) => found[1]);
      return [file, ...(await keepFiles(cache, inner, file))];
    });
    return (await Promise.all(lists)).flat();
  }

  // The page goes in after its files, so a copy is never without its script.
  async function keepPage(cache, page) {
    const response = await request(page.source);
    const files = await keepFiles(cache, filesNamedIn(await response.clone().text()));
    await cache.put(page.address, response);
    return files;
  }

  // Brings the copies into line with the server's list. It may be cut off at any point, so what is
  // no longer wanted goes first, and the stored list is true after every step.
  async function renew(pages) {
    const cache = await caches.open(CACHE);
    const earlier = new Map((await kept()).map((page) => [page.address, page]));
    const currentAt = Date.now();
    const list = pages.map((page) => {
      const old = earlier.get(page.address);
      if (old?.version === page.version) return { ...page, files: old.files, currentAt };
      return old && { ...old, addresses: page.addresses };
    });
    const store = () => cache.put(LIST, new Response(JSON.stringify(list.filter(Boolean))));
    await store();
    await discardAllBut(cache, list.filter(Boolean));
    for (const [place, page] of pages.entries()) {
      if (list[place]?.version === page.version) continue;
      list[place] = { ...page, files: await keepPage(cache, page), currentAt };
      await store();
    }
    await discardAllBut(cache, list);
  }

  async function discardAllBut(cache, pages) {
    const needed = new Set([LIST, ...pages.flatMap(({ address, files }) => [address, ...files])].map((name) => new URL(name, location).href));
    const unneeded = (await cache.keys()).filter(({ url }) => !needed.has(url));
    await Promise.all(unneeded.map((entry) => cache.delete(entry, { ignoreVary: true })));
  }

  const tellTime = (moment) =>
    new Date(moment).toLocaleString(undefined, { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

  async function showList(list) {
    const items = (await kept()).filter(({ title }) => title).map(({ address, title, detail, currentAt }) => {
      const facts = [detail, `as of ${tellTime(currentAt)}`].filter(Boolean).join(" · ");
      const link = element("a", { href: `${address}?offline` }, element("strong", {}, title), element("small", {}, facts));
      return element("li", {}, link);
    });
    list.replaceChildren(...items);
  }

  // `?online` and `?offline` tell the service worker what one visit wants, and a reload shouldn't.
  function tidyAddress() {
    const address = new URL(location);
    const asked = ["online", "offline"].filter((name) => address.searchParams.has(name));
    asked.forEach((name) => address.searchParams.delete(name));
    if (asked.length) history.replaceState(history.state, "", address);
  }

  const forgetEverything = () => caches.delete(CACHE);
  return { request, noteVisit, pageAt, wanted, renew, tellTime, showList, tidyAddress, forgetEverything };
})();
