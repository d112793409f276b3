//! A table's rows, searched, filtered and sorted. Values come as Postgres writes them, and so
//! exact.

use engine::names::{nearest, quoted as in_quotes};
use engine::tables::{
    ColumnType, Comparer, Kind, RowFilter, RowQuery, RowsPage, StoredColumn, Texts, read_plain,
};
use sea_orm::{QueryResult, Value};

use super::shaping::sql_type;
use super::{Loaded, qualified, quoted};
use crate::paging::containing;
use crate::{Error, Result, Transaction};

/// About how many bytes are fetched at a time.
const BATCH: usize = 2 << 20;

struct Select<'a> {
    table: &'a Loaded,
    condition: String,
    order: String,
    values: Vec<Value>,
}

impl<'a> Select<'a> {
    fn new(table: &'a Loaded, query: &RowQuery) -> Result<Self> {
        let mut select = Self {
            table,
            condition: "true".to_owned(),
            order: String::new(),
            values: Vec::new(),
        };
        if !query.search.trim().is_empty() {
            let pattern = select.parameter(containing(&query.search));
            let has =
                |own: &StoredColumn| format!("own.{}::text ILIKE {pattern}", quoted(&own.name));
            select.condition += &format!(
                " AND ({})",
                table
                    .columns
                    .iter()
                    .map(has)
                    .collect::<Vec<_>>()
                    .join(" OR ")
            );
        }
        if let Some(load) = query.load {
            let load = select.parameter(load);
            select.condition +=
                &format!(" AND own._write IN (SELECT write FROM table_writes WHERE load = {load})");
        }
        for filter in &query.filters {
            let condition = select.filter(filter)?;
            select.condition += &format!(" AND {condition}");
        }
        if !query.sort.is_empty() {
            let column = quoted(&select.column(query.sort.trim_start_matches('-'))?.name);
            let direction = if query.sort.starts_with('-') {
                "DESC"
            } else {
                "ASC"
            };
            select.order = format!("own.{column} {direction} NULLS LAST, ");
        }
        let [limit, offset] =
            [query.limit.unwrap_or(u64::MAX), query.offset].map(|own| own.min(1 << 60));
        select.order += &format!("own._write, own._line, own.ctid LIMIT {limit} OFFSET {offset}");
        Ok(select)
    }

    fn parameter(&mut self, value: impl Into<Value>) -> String {
        self.values.push(value.into());
        format!("${}", self.values.len())
    }

    fn column(&self, name: &str) -> Result<&'a StoredColumn> {
        let columns = &self.table.columns;
        columns
            .iter()
            .find(|own| own.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let near = nearest(name, columns.iter().map(|own| own.name.as_str()));
                let near = near
                    .map(|own| format!(" Did you mean {own}?"))
                    .unwrap_or_default();
                Error::WrongQuery(format!(
                    "{} has no column {}.{near}",
                    self.table.name,
                    in_quotes(name)
                ))
            })
    }

    fn filter(&mut self, text: &str) -> Result<String> {
        let wrong = || {
            Error::WrongQuery(format!(
                "{} is no filter. Write one as amount>=5 or name~smith.",
                in_quotes(text)
            ))
        };
        let RowFilter {
            column,
            comparer,
            value,
        } = RowFilter::read(text).ok_or_else(wrong)?;
        let column = self.column(column)?;
        let (name, kind) = (format!("own.{}", quoted(&column.name)), column.kind.kind);
        let operator = match comparer {
            Comparer::Contains => {
                return Ok(format!(
                    "{name}::text ILIKE {}",
                    self.parameter(containing(value))
                ));
            }
            Comparer::Equals if value.is_empty() => return Ok(format!("{name} IS NULL")),
            Comparer::Differs if value.is_empty() => return Ok(format!("{name} IS NOT NULL")),
            Comparer::Differs => "IS DISTINCT FROM",
            other => Comparer::ALL[other as usize].1,
        };
        let kind = ColumnType::from(if kind.is_number() {
            Kind::Decimal
        } else {
            kind
        });
        let Some(value) = read_plain(kind.kind, value).and_then(|own| own.text()) else {
            let hint = if matches!(kind.kind, Kind::Date | Kind::Timestamp | Kind::Instant) {
                " Write a day as 2024-01-31."
            } else {
                ""
            };
            return Err(Error::WrongQuery(format!(
                "{} is not a {kind}, as {} is.{hint}",
                in_quotes(value),
                column.name
            )));
        };
        Ok(format!(
            "{name} {operator} {}::text::{}",
            self.parameter(value),
            sql_type(kind)
        ))
    }

    /// `first` is what to select before the table's columns.
    fn statement(&self, first: &str) -> String {
        let columns: Vec<_> = self
            .table
            .columns
            .iter()
            .map(|own| format!("own.{}::text", quoted(&own.name)))
            .collect();
        let Self {
            condition, order, ..
        } = self;
        format!(
            "SELECT {first}ARRAY[{}] FROM {} AS own WHERE {condition} ORDER BY {order}",
            columns.join(", "),
            qualified(&self.table.name)
        )
    }
}

fn cells(row: &QueryResult, at: usize) -> Result<Texts> {
    use sea_orm::sqlx::Row;
    Ok(row
        .try_as_pg_row()
        .map(|own| own.try_get(at))
        .transpose()?
        .unwrap_or_default())
}

pub async fn page(transaction: &Transaction, table: &Loaded, query: &RowQuery) -> Result<RowsPage> {
    let select = Select::new(table, query)?;
    let origin = format!(
        "(SELECT load FROM table_writes WHERE loaded_table = {} AND write = own._write), \
         own._line, ",
        table.id
    );
    let read = async {
        let total = table
            .count(transaction, &select.condition, select.values.clone())
            .await?;
        let row = |row: &QueryResult| {
            let (load, line): (Option<i32>, Option<i32>) = row.try_get_many_by_index()?;
            Ok((load.zip(line), cells(row, 2)?))
        };
        let rows = transaction
            .rows(&select.statement(&origin), select.values.clone())
            .await?;
        Ok(RowsPage {
            total: total.unsigned_abs(),
            rows: rows.iter().map(row).collect::<Result<_>>()?,
        })
    };
    read.await.map_err(|own: Error| own.of_table(&table.name))
}

/// All rows of a query, a batch at a time. A transaction has one of these.
pub struct Rows<'a> {
    transaction: &'a Transaction,
    /// How many rows to fetch next, going by the size of the last ones.
    count: usize,
}

impl<'a> Rows<'a> {
    pub async fn start(
        transaction: &'a Transaction,
        table: &Loaded,
        query: &RowQuery,
    ) -> Result<Self> {
        let select = Select::new(table, query)?;
        let declare = format!(
            "DECLARE found NO SCROLL CURSOR FOR {}",
            select.statement("")
        );
        transaction
            .rows(&declare, select.values)
            .await
            .map_err(|own| own.of_table(&table.name))?;
        Ok(Self {
            transaction,
            count: 1,
        })
    }

    /// None are left once this gives none.
    pub async fn next(&mut self) -> Result<Vec<Texts>> {
        let fetch = format!("FETCH {} FROM found", self.count);
        let rows = self.transaction.rows(&fetch, Vec::new()).await?;
        let rows: Vec<_> = rows
            .iter()
            .map(|own| cells(own, 0))
            .collect::<Result<_>>()?;
        let size = |own: &Option<String>| size_of::<String>() + own.as_ref().map_or(0, String::len);
        let size: usize = rows.iter().flatten().map(size).sum();
        self.count = (self.count * BATCH / size.max(1)).clamp(1, self.count * 8);
        Ok(rows)
    }
}

impl Loaded {
    /// The most digits after the point in a column of decimals, if all of them fit 38 digits so.
    pub async fn scale(
        &self,
        transaction: &Transaction,
        column: &StoredColumn,
    ) -> Result<Option<u8>> {
        let query = format!(
            "SELECT coalesce(max(scale({0})), 0) FROM {1}
             HAVING coalesce(max(scale({0})) + length(trunc(max(abs({0})))::text), 0) <= 38",
            quoted(&column.name),
            qualified(&self.name)
        );
        Ok(transaction
            .column::<i32>(&query, Vec::new())
            .await?
            .pop()
            .and_then(|own| own.try_into().ok()))
    }
}
