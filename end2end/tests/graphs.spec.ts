import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import pg from "pg";
import { expect, test } from "../support/app";
import { type File, text, workbook } from "../support/files";
import { python } from "../support/sftp";

const Headers = [
  ["name", "w:name", "attribute"],
  ["weight", "w:weight", "attribute", "decimal", "WAAR"],
  ["lives in", "w:livesIn", "relation", null, null, "TRUE"],
  ["lives in.name", "w:name", "attribute"],
  ["eats", "w:eats", "relation"],
];

function fish(weight: number | string = 4.5): Promise<File> {
  const Fish = [
    ["NODE", "name", "weight", "lives in", "lives in.name", "eats"],
    ["fish/1", "Pike", weight, "lake 1", '<b>Loch</b> "Ness"', "fish/2"],
    ["fish/2", "Roach", null, "lake 1"],
    ["w:Lone Inc."],
  ];
  return workbook("fish.xlsx", { Fish, Headers, Settings: [["prefix", "w", "https://example.org/w#"]] });
}

test("a dropped workbook becomes a graph, whose nodes are walked, and is undone", async ({ app, page, server }) => {
  await app.open("/");
  await app.drop(await fish("heavy"));
  await expect(page.getByRole("alert")).toContainText("“heavy” is not a decimal");
  await app.link("C2", page.getByRole("alert")).click();
  await expect(app.preview.getByText("heavy", { exact: true })).toBeVisible();
  await app.drop(await fish());
  await app.link("Changes").click();
  await expect(app.headline).toHaveText("4 nodes (4 new), 4 attributes (4 new) and 3 relations (3 new) in the graph main");
  await app.button("New relations 3").click();
  await expect(page.getByRole("table", { name: "Changes" }).getByRole("row")).toHaveCount(4);
  await app.load();

  await app.open("/");
  await app.drop(await fish(5));
  await expect(page.getByRole("row", { name: "changed attribute" }).first()).toBeVisible();
  await expect(app.identity).toContainText("v1");
  await app.load();
  await app.link("See the data").click();
  await page.getByLabel("Search nodes").fill("pike");
  await expect(page.getByRole("table", { name: "Nodes" }).getByRole("row")).toHaveCount(2);
  await app.link("fish/1").click();
  await expect(page.getByRole("table", { name: "Attributes" })).toContainText("w:weight5decimalLoad 2 C2");
  await expect(page.getByRole("table", { name: "History" })).toContainText("4.5Load 1Load 2");
  await app.link('<b>Loch</b> "Ness"', page.getByRole("group", { name: "Its neighbours" })).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText('<b>Loch</b> "Ness"');
  await expect(page.getByRole("table", { name: "Relations to it" })).toContainText("fish/2 Roach");

  await app.open("/loads/2?tab=undo");
  await expect(page.getByRole("table", { name: "Changes" })).toContainText("5 4.5");
  await app.button("Undo load 2").click();
  await expect(app.identity).toContainText("Undo of load 2");
  expect(await server.rows("SELECT value FROM data.attributes WHERE key = 'w:weight'")).toEqual([{ value: "4.5" }]);
});

test("rdflib finds the same triples in Turtle and in JSON-LD", async ({ server }) => {
  server.load(await fish(), "FISH");
  const [turtle, json] = [["turtle", "turtle"], ["jsonld", "json-ld"]].map(([format, theirs]) => {
    const file = server.write(text(`graph.${format}`, server.run("graph", "main", "--format", format)));
    return execFileSync(python, [resolve(import.meta.dirname, "../support/triples.py"), file, theirs], { encoding: "utf8" });
  });
  expect(json).toEqual(turtle);
  expect(turtle.trim().split("\n")).toHaveLength(8);
  expect(turtle).toContain("<https://example.org/w#Lone%20Inc.>");
  expect(turtle).toContain("<urn:sheetloom:main:fish/1> <https://example.org/w#livesIn> <urn:sheetloom:main:lake%201>");
});

test("a restricted loader's graph is hidden in pages, the API and SQL", async ({ person, server }) => {
  server.load(await fish(), "FISH");
  const [{ page }, login] = [await person("editor"), new pg.Client(server.run("sql-login", "make", "reader").trim())];
  await login.connect();
  const paths = ["graphs/main", "api/v1/graphs", "api/v1/graphs/main", "api/v1/graphs/main/nodes", "api/v1/loads/1/changes"];
  const seen = async (): Promise<boolean[]> => {
    const texts = await Promise.all(paths.map(async (path) => (await page.request.get(`${server.url}/${path}`)).text()));
    return [...texts.map((own) => /Pike|FISH/.test(own)), (await login.query("TABLE data.attributes")).rowCount !== 0];
  };
  expect(await seen()).not.toContain(false);
  server.run("restrict", "FISH");
  expect(await seen()).not.toContain(true);
  await page.request.put(`${server.url}/api/v1/loaders/OWN`, { data: { code: "OWN", graph: {} } });
  const preview = await page.request.post(`${server.url}/api/v1/loaders/OWN/preview`, { data: (await fish()).content });
  expect(preview.status()).toBe(403);
  await login.end();
});
