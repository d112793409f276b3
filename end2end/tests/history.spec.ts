import { readFileSync } from "node:fs";
import { expect, test } from "../support/app";
import { text } from "../support/files";

const HEADINGS = "Date,North,South";
const first = text("rigs-1.csv", HEADINGS, "2024-01-31,15,8", "2024-02-29,14,9", "2024-03-31,16,7");
const next = text("rigs-2.csv", HEADINGS, "2024-02-29,87,9", "2024-03-31,16,7.5", "2024-04-30,17,8");

test("a restatement is asked about, traced to its cell, loaded and undone", async ({ app, page, server }) => {
  server.load(first, "RIGS");
  const before = server.run("export");
  await app.start(next);
  await app.button("Load").click();
  await expect(app.dialog).toContainText("On 2024-02-29, value of RIGS_NORTH is restated from 14 to 87.");
  await app.link("B2", app.dialog).click();
  await expect(app.dialog).toBeHidden();
  await expect(page.locator("td[aria-current]")).toHaveText("87");

  await app.link("Changes", app.preview).click();
  const rows = page.getByRole("table", { name: "Changes" }).locator("tbody tr");
  await expect(rows).toHaveText([/RIGS_NORTH.*14\s*87\s*\+73\s*\+521\.4%/, /RIGS_SOUTH.*\+7\.1%/]);
  await app.button("Chart", rows.first()).click();
  await expect(app.dialog.getByRole("listitem")).toHaveText([/old/, /new/]);
  await app.button("Close").click();
  const download = page.waitForEvent("download");
  await app.button("Download as CSV").click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("value,14,87,73,521.4");

  await app.button("Load").click();
  await app.button("Yes, load it").click();
  await expect(app.outcome).toContainText("Load 2 saved");
  await app.link("Undo", page.getByRole("row", { name: "rigs-2.csv" })).click();
  await expect(rows.first()).toHaveText(/RIGS_NORTH.*87\s*14/);
  await app.button("Undo load 2").click();
  await expect(app.identity).toContainText("Undo of load 2");
  expect(server.run("export")).toBe(before);
});

test("Load shows the new differences first where the data changed after the preview", async ({ app, page, server }) => {
  server.load(first, "RIGS");
  await app.start(text("rigs-3.csv", HEADINGS, "2024-03-31,17,7", "2024-04-30,17,8"));
  await expect(app.counts).toContainText("1 revised");
  const between = text("rigs-1.csv", HEADINGS, "2024-02-29,14,9", "2024-03-31,16,7.5");
  server.run("load", server.write(between), "--loader", "RIGS");
  await app.button("Load").click();
  await expect(app.outcome).toContainText("has changed since you looked");
  await expect(page.getByRole("table", { name: "Changes" })).toContainText("RIGS_SOUTH");
  await app.load();
});

test("absent events are removed, and a value shows its history, its releases and its kept cell", async ({ app, page, server }) => {
  server.load(first, "RIGS");
  server.load(next, "RIGS");
  await app.start(next);
  await app.link("Changes", app.preview).click();
  await page.getByLabel("Choose RIGS_SOUTH").check();
  await app.button("Remove those ticked").click();
  await app.button("Remove", app.dialog).click();
  await expect(app.counts).toContainText("1 absent");

  await app.open("/data/RIGS_NORTH?tab=releases");
  await expect(page.getByRole("row", { name: "2024-02-29" })).toHaveText(/87\s*14/);
  await app.link("Events and their cells").click();
  await app.button("History", page.getByRole("row", { name: "2024-02-29" })).click();
  await expect(app.dialog.locator(".steps > li")).toHaveText([/Load 2.*87\s*B2/, /Load 1.*14\s*B3/]);
  await app.link("B3", app.dialog).click();
  await expect(page.locator("td[aria-current]")).toHaveText("14");

  await app.button("Compare").click();
  await app.dialog.getByLabel("With the load numbered").fill("3");
  await app.button("Compare them").click();
  await expect(page.getByRole("group", { name: "Kinds of change" })).toContainText("Removed 1");
  await app.open("/data");
  await app.button("As of…").click();
  await app.dialog.getByRole("textbox").fill("1");
  await app.button("Show it").click();
  await expect(page.getByRole("row", { name: "RIGS_NORTH" })).toContainText("2024-03-31");
  await app.link("RIGS_NORTH").click();
  await expect(page.getByRole("row", { name: "2024-02-29" })).toContainText("14");
});

test("a load waits for a second person, and an administrator purges it", async ({ app, page, person, server }) => {
  server.load(first, "RIGS");
  await app.open("/loaders/RIGS");
  await app.field("A second person must approve each load").check();
  await app.field("A restatement is large above, in %").fill("");
  await app.save();
  const uploader = await person("uploader");
  await uploader.start(next);
  await uploader.button("Load").click();
  await expect(uploader.outcome).toContainText("waits for a second person");
  await uploader.link("Review").click();
  await expect(uploader.button("Approve and load")).toBeDisabled();

  await app.link("Home").click();
  await app.link("Review").click();
  await app.link("B2").click();
  await expect(page.locator("td[aria-current]")).toHaveText("87");
  await app.button("Approve and load").click();
  await expect(page.locator(".summary")).toContainText(/By uploader.*confirmed by administrator/);
  await app.button("Purge").click();
  await app.dialog.getByRole("textbox").fill("2");
  await app.button("Purge it for good").click();
  await expect(app.identity).toContainText("purged");
  expect(server.run("export", "--as-of", "2")).not.toContain(",87,");
});

test("an edited id offers to rename what is stored, and a renamed heading to keep its record", async ({ app, page, server }) => {
  server.load(text("ports.csv", "Date,Kingston upon Hull,Cork", "2024-01-31,15,8", "2024-02-29,14,9"), "PORT");
  await app.open("/loaders/PORT");
  await app.field("Record _id").fill("UK_{Name}");
  await expect(app.settings).toContainText("2 records and 4 events would be left behind");
  await app.button("Rename them").click();
  await app.button("Save and rename").click();
  await expect(page.getByRole("row", { name: "Renaming" })).toBeVisible();

  await app.drop(text("ports.csv", "Date,Kingston upon Hull (East),Cork", "2024-01-31,15,8", "2024-02-29,14,9"));
  await app.button("Load").click();
  await app.button("The same record as UK_KINGSTON_UPON_HULL", app.dialog).click();
  await expect(app.counts).toContainText("4 unchanged");
  await app.load();
  expect(await server.rows("SELECT record FROM data.records ORDER BY 1")).toEqual([{ record: "UK_CORK" }, { record: "UK_KINGSTON_UPON_HULL" }]);
});

test("a cell far into a kept file shows its row's and its column's headings", async ({ app, page, server }) => {
  const names = Array.from({ length: 30 }, (_, at) => `Site ${at}`);
  const years = Array.from({ length: 90 }, (_, at) => [1930 + at, ...names.map((_, site) => at + site / 8)].join());
  server.load(text("sites.csv", ["Year", ...names].join(), ...years), "SITES");
  await app.open("/data/SITES_SITE_25?tab=events");
  await app.link("AA91").click();
  await expect(page.locator("td[aria-current]")).toHaveText("92.125");
  await expect(app.button("Column AA Site 25")).toBeVisible();
  await expect(app.button("Row 91 2019")).toBeVisible();
});
