import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { File } from "./files";
import { Server } from "./server";

/** Finds things on the pages, and does what a user does there. */
export class App {
  readonly settings: Locator;
  readonly preview: Locator;
  readonly headline: Locator;
  readonly counts: Locator;
  readonly outcome: Locator;
  readonly dialog: Locator;
  /** The name, code, version and state at the top of a page. */
  readonly identity: Locator;

  constructor(
    readonly page: Page,
    private readonly server: Server,
  ) {
    this.settings = page.getByRole("region", { name: "Settings" });
    this.preview = page.getByRole("region", { name: "Preview" });
    this.headline = page.locator(".headline");
    this.counts = page.getByRole("list", { name: "Events against what is stored" });
    this.outcome = page.locator(".outcome");
    this.identity = page.locator(".identity");
    this.dialog = page.getByRole("dialog");
  }

  async open(path: string): Promise<void> {
    await this.page.goto(new URL(path, this.server.url).href);
    await this.ready();
  }

  async ready(): Promise<void> {
    await this.page.locator("body[data-hydrated]").waitFor();
  }

  field(label: string): Locator {
    return this.settings.getByLabel(label, { exact: true });
  }

  /** What a template makes, or its mistake. */
  example(label: string): Locator {
    const field = this.page.getByLabel(label, { exact: true });
    return this.page.locator(".formula", { has: field }).locator("output");
  }

  button(name: string, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  link(name: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.getByRole("link", { name, exact: true });
  }

  async drop(...files: File[]): Promise<void> {
    const sent = files.map((file) => [file.name, file.content.toString("base64")]);
    const dataTransfer = await this.page.evaluateHandle((sent) => {
      const transfer = new DataTransfer();
      for (const [name, content] of sent) {
        transfer.items.add(new window.File([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))], name));
      }
      return transfer;
    }, sent);
    await this.page.dispatchEvent("main", "drop", { dataTransfer });
  }

  /** Drops a file on the home page, and waits for its preview. */
  async start(file: File): Promise<void> {
    await this.open("/");
    await this.drop(file);
    await expect(this.preview).toContainText(file.name);
    await expect(this.link("Sheet", this.preview)).toBeVisible();
  }

  async createLoader(name: string, code: string): Promise<void> {
    await this.open("/loaders");
    await this.button("New loader").click();
    await this.dialog.getByLabel("Name").fill(name);
    await this.dialog.getByLabel("Code").fill(code);
    await this.button("Create").click();
  }

  /** Says what a column or a row of the sheet is. */
  async point(line: string, role: string): Promise<void> {
    await this.preview.getByRole("button", { name: new RegExp(`^${line}\\b`) }).click();
    await this.button(role, this.dialog).click();
  }

  /** Saves the next version of a loader that has one already. */
  async save(comment = ""): Promise<void> {
    await this.button("Save").click();
    await this.dialog.getByLabel("Comment").fill(comment);
    await this.button("Save the version").click();
    await expect(this.dialog.getByLabel("Comment")).toBeHidden();
  }

  /** Each changed setting that a table shows, as its label and its texts before and after. */
  async expectDifferences(within: Locator, ...rows: string[][]): Promise<void> {
    const table = within.getByRole("table", { name: "Differences" }).first();
    await expect(table.getByRole("cell")).toHaveText(rows.flat());
  }

  async load(): Promise<void> {
    await this.button("Load").click();
    await expect(this.outcome).toContainText(/Load \d+ saved/);
  }
}

export const PASSWORD = "a long enough password";

interface Fixtures {
  server: Server;
  /** The app in the test's own page, where nobody has signed in. */
  visitor: App;
  /** The same page, once the first administrator has. */
  app: App;
  /** The app in another browser, for someone who is named after their role. */
  person: (role: string) => Promise<App>;
  /** Fails the test if the page or its worker throws, panics or breaks the security policy. */
  watched: (page: Page) => App;
}

async function accept(page: Page, link: string, name: string): Promise<void> {
  const [origin, secret] = link.trim().split("/welcome/");
  const data = { link: secret, name, password: PASSWORD };
  await expect(await page.request.post(`${origin}/calls/access/accept`, { data })).toBeOK();
}

/** Each test has a server of its own. */
export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = new Server();
    await server.start();
    await use(server);
    await server.remove();
  },
  watched: async ({ server }, use) => {
    const errors: string[] = [];
    await use((page) => {
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => {
        if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) {
          errors.push(message.text());
        }
      });
      return new App(page, server);
    });
    expect(errors).toEqual([]);
  },
  visitor: ({ page, watched }, use) => use(watched(page)),
  app: async ({ visitor, server }, use) => {
    await accept(visitor.page, server.firstLink, "administrator");
    await use(visitor);
  },
  person: async ({ browser, server, watched }, use) => {
    const pages: Page[] = [];
    await use(async (role) => {
      const page = await browser.newPage();
      pages.push(page);
      await accept(page, server.run("people", "invite", role, "--role", role, "--public-url", server.url), role);
      return watched(page);
    });
    await Promise.all(pages.map((page) => page.close()));
  },
});

export { expect };
