code: STOCK
table:
  name: stock
  mode: update
  columns:
    - {heading: Part, name: part, type: text, key: true}
    - {heading: Count, name: count, type: integer}
