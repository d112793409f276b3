//! The usual layouts and date columns, as choices of roles in the one layout model.

use serde::{Deserialize, Serialize};

use crate::definition::{Column, Heading, Information, Layout, Lookup, OtherColumns, Region, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preset {
    /// Dataset information, a row for each record, and a column of values for each record.
    ThreeSheets,
    /// A row for each value.
    OneSheet,
    /// Any other choice of roles.
    Other,
}

impl Preset {
    pub fn of(layout: &Layout) -> Self {
        let is_long = |region: &Region| {
            region
                .columns
                .iter()
                .any(|own| matches!(own.role, Role::Property | Role::Value))
                && region
                    .headings
                    .iter()
                    .all(|own| matches!(own.role, Role::Unused | Role::FieldName))
        };
        match &layout.regions[..] {
            _ if layout.records.is_some() => Self::ThreeSheets,
            [region] if is_long(region) => Self::OneSheet,
            _ => Self::Other,
        }
    }

    /// The layout to start from where no file says more.
    pub fn blank(self) -> Layout {
        let column = |heading: &str, role| Column {
            heading: heading.to_owned(),
            role,
            ..Column::default()
        };
        let mut region = Region {
            sheet: "Values".to_owned(),
            headings: vec![Heading {
                row: 1,
                role: Role::Property,
                ..Heading::default()
            }],
            columns: vec![column("Year", Role::Year), column("Month", Role::Month)],
            ..Region::default()
        };
        let mut layout = Layout::default();
        if self == Self::ThreeSheets {
            layout.information = Some(Information {
                sheet: "Dataset Info".to_owned(),
            });
            layout.records = Some(Lookup {
                sheet: "Records".to_owned(),
                key: "ID".to_owned(),
            });
            "ID".clone_into(&mut region.headings[0].name);
        } else if self == Self::OneSheet {
            region.headings[0].role = Role::Unused;
            region.columns.push(column("Value", Role::Value));
            region.other_columns = OtherColumns::Unused;
        }
        layout.regions.push(region);
        layout
    }
}

/// The usual ways in which columns date a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateColumns {
    YearMonth,
    YearMonthDay,
    Date,
    Other,
}

impl DateColumns {
    pub fn roles(self) -> &'static [Role] {
        match self {
            Self::YearMonth => &[Role::Year, Role::Month],
            Self::YearMonthDay => &[Role::Year, Role::Month, Role::Day],
            Self::Date => &[Role::Date],
            Self::Other => &[],
        }
    }

    pub fn of(region: &Region) -> Self {
        let roles: Vec<_> = region
            .columns
            .iter()
            .map(|own| own.role)
            .filter(|role| role.is_date())
            .collect();
        let fits = |kind: &Self| {
            roles.len() == kind.roles().len()
                && kind.roles().iter().all(|role| roles.contains(role))
        };
        [Self::YearMonth, Self::YearMonthDay, Self::Date]
            .into_iter()
            .find(fits)
            .unwrap_or(Self::Other)
    }

    /// Gives a region these date columns. Those that it had keep their places, in order.
    pub fn apply(self, region: &mut Region) {
        let mut roles = self.roles().iter().copied();
        for column in region
            .columns
            .iter_mut()
            .filter(|own| own.role.is_date() && self != Self::Other)
        {
            column.role = roles.next().unwrap_or(Role::Unused);
        }
        for role in roles {
            let heading = format!("{role:?}");
            let is_it = |own: &&mut Column| {
                own.role == Role::Unused && own.heading.starts_with(&heading[..1])
            };
            match region.columns.iter_mut().find(is_it) {
                Some(column) => column.role = role,
                None => region.columns.push(Column {
                    heading,
                    role,
                    ..Column::default()
                }),
            }
        }
    }
}
