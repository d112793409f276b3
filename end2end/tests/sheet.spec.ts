import { expect, test } from "../support/app";
import { text, timber, workbook } from "../support/files";

test("the sheet is tinted by role, and a note leads to its cell", async ({ app, page }) => {
  const days = Array.from({ length: 3000 }, (_, day) => {
    const date = new Date(Date.UTC(2015, 0, 1 + day)).toISOString().slice(0, 10);
    return `${date},${day === 2500 ? "12 kg" : day},${day + 0.5}`;
  });
  await app.start(text("daily.csv", "Date,North,South", ...days));
  await expect(page.getByTitle("Date: 2015-01-01")).toBeVisible();
  await expect(page.getByTitle("Property: North")).toBeVisible();
  await expect(page.getByTitle("Value: 0.5")).toBeVisible();
  expect(await page.locator(".sheet-window tr").count()).toBeLessThan(50);

  await app.link(/^Notes/).click();
  await app.link("B2502").click();
  await expect(page.locator("td[aria-current]")).toHaveAttribute("title", "Left out: 12 kg");
  await expect(page.locator("td[aria-current]")).toBeInViewport();
  await page.goBack();
  await expect(app.link("B2502")).toBeVisible();
});

test("pointing at a column changes its role, and can be undone", async ({ app }) => {
  await app.start(await timber());
  await app.point("Column C", "Not used");
  await expect(app.headline).toContainText("552 events");
  await expect(app.counts).toContainText("69 number cells not used");
  await app.field("Event list").fill("TYPED_SINCE");
  await app.button("Undo the layout change").click();
  await expect(app.headline).toContainText("621 events");
  await expect(app.field("Event list")).toHaveValue("TYPED_SINCE");
});

test("a file that fits no layout is set up by pointing", async ({ app, server }) => {
  const rows = [
    ["when", "north", "south"],
    [45292, 5, 6],
    [45323, 7, 8],
  ];
  await app.start(await workbook("odd.xlsx", { Figures: rows }));
  await expect(app.preview.getByRole("alert")).toContainText("No table of dates and values was found");
  await app.point("Row 1", "Record property");
  await app.point("Column A", "Date");
  await app.field("Date format").first().fill("serial");
  await expect(app.headline).toHaveText("2 records (2 new) · 4 events · 2024-01-01 to 2024-02-01");
  await app.load();
  expect(server.run("export")).toContain("ODD_SOUTH,VALUES,ID_20240201000000,2024-02-01T00:00:00+00:00,value,8,,C3");
});

test("dates that could be read two ways are asked about", async ({ app }) => {
  await app.start(text("unclear.csv", "Date,Price", "03/04/2024,1", "05/04/2024,2", "06/07/2024,3"));
  await expect(app.preview.getByRole("alert")).toContainText("03/04/2024");
  await expect(app.button("Load")).toBeDisabled();
  await app.preview.getByRole("button", { name: /Day first/ }).click();
  await expect(app.headline).toContainText("2024-04-03 to 2024-07-06");
});

test("another reading of a workbook is one click away", async ({ app }) => {
  const years = [2020, 2021, 2022];
  await app.start(
    await workbook("two.xlsx", {
      Prices: [["Year", "Tea", "Cocoa"], ...years.map((year) => [year, year - 2000.5, year - 1990.5])],
      Stocks: [
        ["Store", ...years],
        ["Harbour", 5, 6, 7],
      ],
    }),
  );
  await expect(app.headline).toContainText("6 events");
  await app.preview.getByText("1 other way").click();
  await app.preview.getByRole("button", { name: /Stocks.*3 values/ }).click();
  await expect(app.headline).toContainText("1 record (1 new) · 3 events");
});
