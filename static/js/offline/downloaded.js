// Runs each sheet in a downloaded file. Hit points and credits stay in this browser, if it lets a
// file store anything, and otherwise last until the page is closed.
document.querySelectorAll("article:has(> script)").forEach((sheet, place) => {
  const { name, amounts: asDownloaded, most } = JSON.parse(sheet.querySelector("script").textContent);
  // Another download of the same character starts from its own numbers.
  const storedAs = `starlite sheet ${JSON.stringify([location.pathname, place, name, asDownloaded])}`;
  let amounts = { ...asDownloaded };

  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      sheet.querySelector("[data-keeping]").textContent = "This browser will forget hit points and credits when the page is closed.";
    }
  }

  const save = () => withStorage((storage) => storage.setItem(storedAs, JSON.stringify(amounts)));
  const ledger = {
    amountsOf: () => amounts,
    add(made) {
      if (!made.change) return; // A roll is shown, and has no log to go to.
      amounts = afterChange(amounts, made, most);
      save();
    },
  };
  withStorage((storage) => (amounts = JSON.parse(storage.getItem(storedAs)) ?? amounts));
  const draw = runOfflineSheet(sheet, document.querySelector("[data-result]"), ledger);
  sheet.querySelector("[data-reset]").addEventListener("click", () => {
    amounts = { ...asDownloaded };
    save();
    draw();
  });
});
document.body.classList.add("scripted");
