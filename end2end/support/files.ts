import writeExcelFile from "write-excel-file/node";

export interface File {
  name: string;
  content: Buffer;
}

type Rows = (string | number | null)[][];

export async function workbook(name: string, sheets: Record<string, Rows>): Promise<File> {
  const all = Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }));
  return { name, content: await writeExcelFile(all).toBuffer() };
}

export function text(name: string, ...lines: string[]): File {
  return { name, content: Buffer.from(lines.join("\n")) };
}

const WOODS = ["Pine", "Cedar", "Cypress", "Larch", "Fir", "Spruce", "Oak", "Beech", "Plywood"];

/** Three sheets: nine woods, with a price for each month from January 2021. */
export function timber({ months = 69, firstPrice = 13300, sheet = "Raw Input Data" } = {}): Promise<File> {
  const ids = WOODS.map((_, at) => 8166 + at);
  const prices = Array.from({ length: months }, (_, month) => [
    2021 + Math.floor(month / 12),
    (month % 12) + 1,
    ...ids.map((_, at) => (month + at === 0 ? firstPrice : 12000 + 300 * at + ((month * 370) % 2300))),
  ]);
  return workbook(`timber-${months}.xlsx`, {
    "Dataset Info": [
      ["SourceName", "MAFF Japan"],
      ["SourceID", 260],
    ],
    "Commodity Info": [
      ["CommodityVariantID", "NameWTP", "ConvertedCurrency", "ConvertedFactor"],
      ...WOODS.map((wood, at) => [ids[at], wood, "JPY", 1 / 875]),
    ],
    [sheet]: [["Y", "M", ...ids], [null, null, ...WOODS.map((wood) => `${wood} (JPN)`)], ...prices],
  });
}

/** A column for each of two series. */
export function rainfall(): File {
  return text("rainfall.csv", "Date,North,South", "2024-01-31,12.5,8", "2024-02-29,14,9.5", "2024-03-31,11,7");
}

/** Adds a saved set of four series to the timber loader's YAML. */
export function withPrices(yaml: string): string {
  return `${yaml}
series: {set: PRICES, currency: "{ConvertedCurrency}", units: MT, calendar: MONTHLY}
needs:
  set:
    code: PRICES
    name: Prices
    definitions:
      - {id: SOURCE_PRICE}
      - {id: PER_KILO, base: SOURCE_PRICE, units: KG}
      - {id: PRICE, base: SOURCE_PRICE, units: KG, expression: BASE * 1.1}
      - {id: YEARLY, base: SOURCE_PRICE, calendar: YEARLY}
`;
}
