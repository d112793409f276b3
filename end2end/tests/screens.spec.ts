import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { type App, expect, test } from "../support/app";
import { text, timber, workbook } from "../support/files";

const LISTS = ["/", "/loaders", "/data", "/tables", "/graphs", "/loads", "/runs", "/sets", "/types", "/settings", "/people", "/audit", "/account", "/nowhere"];

const LOOKS = [["light", 1440], ["dark", 390]] as const;
const OTHER_LOOKS = [["dark", 1440], ["light", 390]] as const;

/** With SCREENSHOTS set to a folder, it takes all four looks, and saves each there. */
async function inspect(page: Page, name: string): Promise<void> {
  for (const [colorScheme, width] of [...LOOKS, ...(process.env.SCREENSHOTS ? OTHER_LOOKS : [])]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 900 });
    const { violations } = await new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).setLegacyMode().analyze();
    const serious = violations.filter((own) => own.impact === "serious" || own.impact === "critical");
    expect.soft(serious.map((own) => `${own.id}: ${own.nodes[0].html}`), `${name}, ${colorScheme}`).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), `the width of ${name}`).toBeLessThanOrEqual(width);
    if (process.env.SCREENSHOTS) {
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name.replaceAll(/\W+/g, "-")}-${colorScheme}-${width}.png` });
    }
  }
}

async function visit(app: App, state: string, paths: string[]): Promise<void> {
  for (const path of paths) {
    await app.open(path);
    await inspect(app.page, `${state} ${path}`);
  }
}

test("every empty page is accessible, and fits a phone", async ({ app }) => {
  test.slow();
  await visit(app, "empty", LISTS);
});

test("so is every page that has something", async ({ app, page, server }) => {
  test.slow();
  server.load(await timber(), "MAFF");
  const stock = server.write(text("stock.csv", "Part,Count", "Bolt,4", "Nut,7"));
  server.run("load", stock, "--loader", server.write(text("stock.yaml", "{code: STOCK, table: {name: stock}}")));
  server.load(await workbook("fish.xlsx", { Fish: [["NODE", "eats"], ["pike", "roach"], ["roach"]], Headers: [["eats", "eats", "relation"]] }), "FISH");
  await visit(app, "full", [...LISTS.slice(0, 6), "/audit", "/loaders/MAFF", "/loaders/MAFF?view=versions", "/loaders/STOCK", "/data/MAFF_8166"]);
  await visit(app, "full", ["/tables/uploads.stock", "/graphs/main", "/graphs/main/node?id=pike", "/loads/1", "/loads/2", "/loads/3"]);
  await page.setViewportSize({ width: 1440, height: 900 });
  await app.start(await timber({ months: 70, firstPrice: 14000 }));
  await expect(app.counts).toContainText("1 revised");
  for (const tab of ["Sheet", "Records", "Changes", "Series", "Notes"]) {
    await app.link(new RegExp(`^${tab}`), app.preview).click();
    await inspect(page, `preview ${tab}`);
  }
  await app.drop(text("empty.csv"));
  await expect(page.getByRole("alert")).toContainText("The file is empty");
  await inspect(page, "failed drop");
});

test("so is every page that has failed", async ({ app, page, server }) => {
  test.slow();
  const missing = ["loaders/GONE", "data/GONE", "tables/uploads.gone", "graphs/gone", "loads/9", "held/9", "sets/GONE"];
  await visit(app, "missing", missing.map((own) => `/${own}`));

  server.load(await timber(), "MAFF");
  await app.open("/loaders/MAFF");
  await app.drop(text("other.csv", "Date,Rain", "2024-01-01,3"));
  await expect(app.preview.getByRole("alert")).toBeVisible();
  await inspect(page, "failed preview");

  await page.route("**/calls/**", (route) => route.abort());
  for (const name of ["Loaders", "Data", "Loads", "Runs", "Settings"]) {
    await page.setViewportSize({ width: 1440, height: 900 });
    await app.link(name).first().click();
    await expect(app.button("Try again").first()).toBeVisible();
    await inspect(page, `unreachable ${name}`);
  }
});

test("a file is chosen and loaded by the keyboard alone", async ({ app, page }) => {
  const tabTo = async (selector: string): Promise<void> => {
    for (let presses = 0; !(await page.locator(selector).evaluateAll((all) => all.some((own) => own === document.activeElement))); presses++) {
      expect(presses).toBeLessThan(40);
      await page.keyboard.press("Tab");
    }
  };
  await app.open("/");
  await tabTo("input[type=file]");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.keyboard.press("Space")]);
  const { name, content } = await timber();
  await chooser.setFiles({ name, buffer: content, mimeType: "application/octet-stream" });
  await expect(app.counts).toContainText("621 new");
  await tabTo("button:text-is('Load')");
  await page.keyboard.press("Enter");
  await expect(app.outcome).toContainText("Load 1 saved");
});
