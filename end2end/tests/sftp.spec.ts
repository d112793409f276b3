import { readFileSync } from "node:fs";
import { expect, test } from "../support/app";
import { rainfall, text } from "../support/files";
import type { Server } from "../support/server";
import { OpenSsh, paramiko } from "../support/sftp";

function input(table: string, required: boolean): string {
  return `{fileNamePattern: ${table}%, schema: hr, table: ${table}, required: ${required}, columns: [{name: id}]}`;
}

/** Restarts the server with SFTP, and with a source that has loaded `staff` and `pay` once. */
async function start(server: Server, required = false): Promise<void> {
  await server.stop();
  await server.start("--sftp", "127.0.0.1:0");
  const source = text("hr.yaml", "code: HR", `inputs: [${input("staff", required)}, ${input("pay", required)}]`);
  const files = ["staff", "pay"].map((name) => server.write(text(`${name}0.csv`, "id", "old")));
  server.run("load", ...files, "--loader", server.write(source));
}

async function ids(server: Server): Promise<unknown[]> {
  return (await server.rows("SELECT id FROM hr.staff UNION ALL SELECT id FROM hr.pay")).map((own) => own.id);
}

async function states(server: Server): Promise<unknown[]> {
  return (await server.rows("SELECT state FROM sheetloom.deliveries ORDER BY id")).map((own) => own.state);
}

test("OpenSSH by key and paramiko by password each deliver a file", async ({ app, page, server }) => {
  await start(server);
  const client = new OpenSsh(server, "payroll", "rsa");
  await app.open("/loaders/HR");
  await app.button("SFTP").click();
  await expect(app.dialog.getByLabel("Host key")).toContainText("SHA256:");
  await app.dialog.getByLabel("User", { exact: true }).fill("payroll");
  await app.dialog.getByLabel("Public keys").fill(readFileSync(client.publicKey, "utf8"));
  await app.button("Add the user").click();
  await expect(app.dialog.getByRole("table")).toContainText("1 key");
  await app.dialog.getByLabel("User", { exact: true }).fill("robot");
  await app.button("Add the user").click();
  const password = await app.dialog.getByLabel("Password", { exact: true }).innerText();
  await app.button("Close").click();

  const [staff, pay] = [text("staff1.csv", "id", "by key"), text("pay1.csv", "id", "by password")];
  await client.run(`put -p ${server.write(staff)} x1y2`, "rename x1y2 staff1.csv", `put ${server.write(rainfall())}`);
  await expect(paramiko(server, "robot", "wrong", server.write(pay))).rejects.toThrow("Authentication failed");
  await paramiko(server, "robot", password, server.write(pay));
  await expect.poll(() => ids(server)).toEqual(["by key", "by password"]);
  await expect(page.getByRole("table", { name: "Loads" })).toContainText("robot (SFTP)");
  await expect(page.locator(".deliveries")).toContainText("“rainfall.csv” matches no input");
});

test("an upload that is killed or interrupted loads nothing", async ({ server }) => {
  await start(server);
  const [client, password] = [new OpenSsh(server, "payroll"), server.run("sftp-users", "make", "HR", "robot").trim()];
  server.run("sftp-users", "make", "HR", "payroll", "--key", client.publicKey);
  const large = server.write(text("staff1.csv", "id", ...Array.from({ length: 100_000 }, () => "a long enough row")));
  await client.putAndDie(large);
  await expect(paramiko(server, "robot", password, large, "interrupt")).rejects.toThrow("KeyboardInterrupt");
  await client.run(`put ${large} staff2.csv.filepart`);
  await expect.poll(() => states(server)).toEqual(["held", "unnamed"]);
  expect(await ids(server)).toEqual(["old", "old"]);
  await client.run("rename staff2.csv.filepart staff2.csv");
  await expect.poll(async () => (await ids(server)).length).toBe(100_001);
});

test("a user sees only their own folder, and can read nothing out of it", async ({ server }) => {
  await start(server);
  const [one, other, stranger] = ["one", "other", "stranger"].map((name) => new OpenSsh(server, name));
  server.run("sftp-users", "make", "HR", "one", "--key", one.publicKey);
  server.run("sftp-users", "make", "HR", "other", "--key", other.publicKey);
  server.run("sftp-users", "make", "HR", "stranger", "--key", one.publicKey);
  const own = await one.run(`put ${server.write(text("pay7.csv", "id", "1"))}`, "ls -l", `get pay7.csv ${one.publicKey}.got`);
  expect(own).toMatch(/-rw-.* pay7\.csv[^]*Permission denied/);
  const seen = await other.run("ls", "ls ..", "-ls ../one", "-rename pay7.csv a", "-rename ../one/pay7.csv a", "-rm pay7.csv");
  expect(seen.split("\n").filter((line) => line.includes("pay7") && !/^sftp>|No such file/.test(line))).toEqual([]);
  expect(await one.run("ls")).toContain("pay7.csv");
  expect(await stranger.run("ls")).toContain("Permission denied");
  // A restart keeps the host key, which the client has noted by its port.
  await server.stop();
  await server.start("--sftp", `127.0.0.1:${server.sftpPort}`);
  server.run("sftp-users", "delete", "HR", "other");
  expect(await other.run("ls")).toContain("Permission denied");
  expect(await one.run("ls")).toContain("pay7.csv");
});

test("a connection is a batch, which waits for its required file", async ({ app, page, server }) => {
  await start(server, true);
  const client = new OpenSsh(server, "payroll");
  server.run("sftp-users", "make", "HR", "payroll", "--key", client.publicKey);
  const put = (name: string): string => `put ${server.write(text(`${name}.csv`, "id", name))}`;
  await client.run(put("staff1"));
  await app.open("/loaders/HR");
  await expect(page.getByRole("list", { name: "Held loads" })).toContainText("waits for pay%");
  expect(await ids(server)).toEqual(["old", "old"]);
  await client.run(put("pay1"));
  await expect.poll(() => ids(server)).toEqual(["staff1", "pay1"]);
  await client.run(put("staff2"), put("pay2"), put("staff3"));
  await expect.poll(() => ids(server)).toEqual(["staff3", "pay2"]);
});

test("a series loader takes files by SFTP too, and shows when one is late", async ({ app, page, server }) => {
  await start(server);
  server.load(rainfall(), "RAIN", (yaml) => `${yaml}\nexpected: every hour\n`);
  await app.open("/loaders/RAIN");
  await expect(page.getByText("The next file is due by")).toBeVisible();
  await server.rows("UPDATE sheetloom.loads SET loaded_at = now() - interval '3 hours'");
  await server.rows("UPDATE sheetloom.loader_versions SET saved_at = now() - interval '3 hours'");
  await app.open("/loaders");
  await expect(page.getByRole("row", { name: /RAIN/ })).toContainText("late");
  await app.open("/loaders/RAIN");
  await expect(page.getByText("A file is late.")).toBeVisible();
  const next = text("next.csv", "Date,North,South", "2024-03-31,11,7", "2024-04-30,12,8");
  await paramiko(server, "robot", server.run("sftp-users", "make", "RAIN", "robot").trim(), server.write(next));
  await expect(page.getByText("The next file is due by")).toBeVisible();
  expect(server.run("export")).toContain("2024-04-30");
});

test("a corrected file that is sent again takes the place of the first, once confirmed", async ({ app, server }) => {
  await start(server);
  const sales = (amount: number) => server.write(text("sales-12.csv", "Order,Amount", `A,${amount}`));
  server.run("load", sales(1500), "--loader", server.write(text("sales.yaml", "{code: SALES, table: {name: sales}}")));
  await paramiko(server, "shop", server.run("sftp-users", "make", "SALES", "shop").trim(), sales(1600));
  await expect.poll(() => states(server)).toEqual(["held"]);
  await app.open("/");
  await app.link("Review").click();
  await expect(app.page.getByRole("main")).toContainText(/Overwriting the load id .* removes its 1 row/);
  await app.button("Confirm and load").click();
  await expect.poll(() => server.rows("SELECT amount FROM uploads.sales")).toEqual([{ amount: "1600" }]);
});
