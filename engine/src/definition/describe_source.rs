//! A loader's source and alerts, in the words of its screen.

use super::describe::Writer;
use super::{Alerts, BodyType, Code, Fetch, PagedBy, Separator};

fn number(number: Option<u32>) -> String {
    number.map(|own| own.to_string()).unwrap_or_default()
}

impl Writer {
    pub(super) fn source(&mut self, source: &Fetch, loader: &Code) {
        let Fetch {
            read,
            paging,
            variables,
            ..
        } = source;
        self.section = "Where files come from".to_owned();
        self.switch("It fetches its own file", true);
        self.say("URL", &source.url);
        self.say("Script", &source.script);
        source
            .headers
            .iter()
            .for_each(|own| self.say(format!("Header {}", own.name), &own.value));
        self.say("Request body", &source.body);
        self.say(
            "Body type",
            if source.body.is_empty() {
                ""
            } else {
                BodyType::ALL[source.body_type as usize].1
            },
        );
        self.say("Variables", variables.names.join(", "));
        self.say(
            "Sets",
            variables
                .sets
                .iter()
                .map(|own| own.join(", "))
                .collect::<Vec<_>>()
                .join("; "),
        );
        source
            .secrets
            .iter()
            .for_each(|own| self.say(format!("Secret {}", own.name), own.record(loader)));
        self.say("Records path", &read.records);
        self.say("Table on the page", &read.table);
        self.say("Sheet", &read.sheet);
        self.say("File in a zip archive", &read.member);
        self.say(
            "Separator",
            read.separator
                .map_or("", |own| Separator::ALL[own as usize].1),
        );
        self.say("Heading row", number(read.heading_row));
        self.say("Rows to skip after it", number(read.skip_rows));
        self.say("Column for the date to load", &read.date_column);
        self.say("Columns of Unix times", read.unix_times.join(", "));
        self.say(
            "Pages",
            if paging.by == PagedBy::None {
                ""
            } else {
                PagedBy::ALL[paging.by as usize].1
            },
        );
        self.say("Its path in the answer", &paging.path);
        self.say("Its key in the URL", &paging.parameter);
        self.say("Schedule", &source.schedule);
        self.switch("Only on business days", source.business_days);
        self.say(
            "Holidays",
            source
                .holidays
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(", "),
        );
        self.say("Retries", number(source.retries));
    }

    pub(super) fn alerts(&mut self, alerts: &Alerts) {
        self.section = "Alerts".to_owned();
        self.say("Email alerts to", alerts.email.join(", "));
        self.say("Webhook", &alerts.webhook);
        self.say("Data is stale after, in days", number(alerts.stale_days));
    }
}
