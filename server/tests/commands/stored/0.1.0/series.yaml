code: FRUIT
name: first
time_zone: UTC
layout:
  decimal: point
  strip_marks: true
  regions:
  - sheet: Sheet1
    headings:
    - row: 1
      role: property
      name: Name
      holds:
      - Apples
    columns:
    - heading: Date
      column: A
      role: date
      format: yyyy-MM-dd
    other_columns: values
records:
  id: FRUIT_{Name}
  capitals: true
  name: "{Name}"
events:
  list: VALUES
  id: ID_{eventtime}
  value_field: value
  calculated: [{field: doubled, expression: value * 2}]
series: {set: PRICES, currency: EUR, units: KG}
needs:
  set:
    code: PRICES
    name: Prices
    definitions: [{id: PRICE}, {id: MONTH, base: PRICE, calendar: MONTHLY, units: MT}]
