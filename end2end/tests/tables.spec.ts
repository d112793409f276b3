import { readFileSync } from "node:fs";
import { expect, test } from "../support/app";
import { text } from "../support/files";

const january = text("stock-01.csv", "Stock list", "", "Code,Item,Counted,Weight", "007,<b>nut</b>,03/04/2024,1.5", "012,bolt,05/04/2024,#NA");

test("a dropped file becomes a table, whose next load is overwritten and undone", async ({ app, page, server }) => {
  await app.start(january);
  await app.button("Load it as a table").click();
  await expect(app.field("Type of Code")).toHaveValue("Text");
  await expect(app.button("Load")).toBeDisabled();
  await app.button("31/01/2022 (en-AU)").click();
  await app.field("On a bad cell").selectOption("Flag the row in ErrorString");
  await app.field("Name of Item").fill("part");
  await page.getByLabel("Load id").fill("april");
  await expect(app.headline).toHaveText("2 rows in the new table uploads.stock");
  await expect(page.getByRole("region", { name: "uploads.stock" })).toContainText("<b>nut</b>2024-04-031.5april");
  await app.link("Bad rows (1)").click();
  const download = page.waitForEvent("download");
  await app.button("Download them all, with their reasons").click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("5,weight: “#NA” is not a decimal,012,bolt");
  await app.load();

  // The next file finds its loader by its headings, and has one more column.
  await app.open("/");
  await app.drop(text("next.csv", "Code,Item,Counted,Weight,Bin", "020,pin,13/04/2024,2,A"));
  await expect(app.preview).toContainText("The file has a new column, “Bin”");
  await app.button("Take the file's columns").click();
  await expect(page.locator("#load-ids option")).toHaveAttribute("value", "april");
  await page.getByLabel("Load id").fill("april");
  await expect(app.headline).toHaveText("1 row in uploads.stock, in place of 2");
  await app.button("Load").click();
  await expect(app.dialog).toContainText("Overwriting the load id “april” removes its 2 rows");
  await app.button("Yes, load it").click();
  await expect(app.outcome).toContainText("Load 2 saved");
  expect(await server.rows("SELECT code, part, bin FROM uploads.stock")).toEqual([{ code: "020", part: "pin", bin: "A" }]);

  await app.link("Undo").first().click();
  await expect(page.getByText("uploads.stock loses 1 row, and gets back 2.")).toBeVisible();
  await app.button("Undo load 2").click();
  await expect(app.identity).toContainText("Undo of load 2");
  expect(await server.rows("SELECT code FROM uploads.stock ORDER BY 1")).toEqual([{ code: "007" }, { code: "012" }]);
});

test("a table is searched, filtered, sorted and downloaded", async ({ person, server }) => {
  const rows = Array.from({ length: 250 }, (_, at) => `item ${at},${at}`);
  const file = server.write(text("stock.csv", "Item,Count", ...rows));
  server.run("load", file, "--loader", server.write(text("stock.yaml", server.run("detect", file, "--table"))));
  const app = await person("viewer");
  const [page, cells] = [app.page, app.page.locator("tbody td:first-child")];
  await app.open("/tables");
  await app.link("uploads.stock").click();
  await app.button("Last").click();
  await expect(cells.first()).toHaveText("item 200");
  await page.getByLabel("Filter count").fill("> many");
  await expect(page.getByRole("alert")).toContainText("“many” is not a decimal");
  await page.getByLabel("Filter count").fill(">= 200");
  await page.getByLabel("Search all columns").fill("m 24");
  await expect(page.getByRole("status")).toHaveText("10 rows");
  await app.link("count").click();
  await expect(page).toHaveURL(/sort=count/);
  await app.link("count").click();
  await expect(cells.first()).toHaveText("item 249");
  await app.button("Download").click();
  await app.dialog.getByLabel("Format").selectOption("CSV");
  const csv = await page.request.get(server.url + (await app.link("Download the file").getAttribute("href")));
  expect((await csv.text()).trim().split("\n").map((line) => line.split(",")[1]).join(" ")).toBe(
    "count 249 248 247 246 245 244 243 242 241 240",
  );
});

test("a sample drafts a source, whose editor marks a mistake at its line", async ({ app, page, server }) => {
  const ships = text("ships_1.json", '{"ships": [{"id": "S1", "crew": [{"name": "Cook"}, {"name": "Mate"}]}]}');
  await app.open("/");
  await app.drop(ships);
  await expect(app.headline).toHaveText("3 rows in 2 tables");
  await app.button("Add delimited").click();
  const editor = app.dialog.getByLabel("File definition");
  const yaml = "fileNamePattern: ports%\ntable: ports\nrequired: true\ncolumns:\n- name: port\n  type: Strung";
  await editor.fill(yaml);
  await expect(app.dialog.locator(".wrong")).toHaveText("6");
  await app.button("Apply").click();
  await expect(app.dialog).toContainText("Nothing is applied");
  await editor.fill(yaml.replace("Strung", "String"));
  await app.button("Apply").click();
  await expect(app.preview).toContainText("waits for “ports%”");
  await app.drop(ships, text("ports.csv", "Port", "Hull"));
  await expect(app.headline).toHaveText("4 rows in 3 tables");
  await app.button("Load").click();
  await expect(app.outcome).toContainText("Loads 1 to 2 saved");
  const joined = "SELECT id, name FROM uploads.ships JOIN uploads.crew USING (ships_row_id) ORDER BY name";
  expect(await server.rows(joined)).toEqual([
    { id: "S1", name: "Cook" },
    { id: "S1", name: "Mate" },
  ]);

  // A file finds its source by its name, and waits there for the required one.
  await app.open("/");
  await app.drop({ ...ships, name: "ships_2.json" });
  await app.button("Load").click();
  await expect(page.getByRole("list", { name: "Held loads" })).toContainText("waits for ports%");
  await app.link("Review").click();
  await app.button("Confirm and load").click();
  await expect(app.identity).toContainText("ships_2.json");
  await expect(page).toHaveURL(/loads\/3/);
});
