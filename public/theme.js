// Light or dark. The site follows the system until the header's button is pressed. This runs before
// the first paint, so that a page never flashes in the other theme.
{
  const KEY = "graphloop.theme";
  const { dataset } = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  try {
    dataset.theme = localStorage.getItem(KEY) ?? "";
  } catch {
    // Without storage the choice lasts for one page.
  }
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("#theme"))) return;
    const chosen = (dataset.theme || system()) === "dark" ? "light" : "dark";
    dataset.theme = chosen === system() ? "" : chosen;
    try {
      localStorage.setItem(KEY, dataset.theme);
    } catch {
      // As above.
    }
  });
}
