import { expect, test } from "../support/app";
import { workbook } from "../support/files";

const FORMULA = "=1+1";
const TEXT = `<script>reportError(1)<img src=x>'; --"\r\nX-Extra: 1`;
const SHEET = `=<img src=x>'; --"`;

test("cells, headings, sheet names and file names stay text in pages, headers and exports", async ({ app, page, server }) => {
  const name = `${TEXT}.xlsx`;
  const rows = [["Date", TEXT, FORMULA], ["2024-01-31", 1, 2], ["2024-02-29", 3, 4]];
  server.load(await workbook(name, { [SHEET]: rows }), "SERIES");
  const table = await workbook(name, { [SHEET]: [["Item", TEXT], [FORMULA, TEXT], [TEXT, FORMULA]] });
  server.load(await workbook(name, { [SHEET]: [["NODE", TEXT], [FORMULA, TEXT], [TEXT, FORMULA]], Headers: [[TEXT, TEXT, "attribute"]] }), "GRAPH");
  server.run("load", server.write(table), "--loader", server.write({ name: "t.yaml", content: Buffer.from("{code: T, table: {name: t}}") }));

  const records = await server.rows("SELECT record FROM data.records");
  const pages = ["/", "/loaders", "/loaders/SERIES", "/loads", "/audit", "/data", "/tables/uploads.t", "/graphs/main"];
  pages.push(...records.map((own) => `/data/${String(own.record)}`), "/loads/1", "/loads/2", "/loads/3");
  for (const path of pages) {
    await app.open(path);
    await expect(app.link("Go home"), path).toHaveCount(0);
    await expect(page.locator("main :is(img, script)"), path).toHaveCount(0);
  }
  await expect(page.locator("main")).toContainText("<script>reportError(1)<img src=x>'; --");

  const get = (path: string) => page.request.get(`${server.url}/api/v1/${path}`);
  const kept = await get("loads/1/file");
  await expect(kept).toBeOK();
  expect(kept.headers()).not.toHaveProperty("x-extra");
  for (const path of ["loads/2/changes", "tables/uploads.t/rows"]) {
    const csv = await (await get(`${path}?format=csv`)).text();
    expect(csv, path).toContain("'=");
    expect(csv, path).not.toMatch(/(^|,)"?=/m);
  }
  expect(await server.rows("SELECT item FROM uploads.t ORDER BY length(item)")).toEqual([{ item: FORMULA }, { item: expect.stringContaining("'; --") as unknown }]);
});
