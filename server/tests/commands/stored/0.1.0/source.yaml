fileNamePattern: stock%.csv
schema: depot
table: parts
columns: [{name: part, type: String, isKey: true}, {name: count, type: Integer}]
