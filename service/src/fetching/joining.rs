//! The rows of all of a source's sets, and of all pages of each.

use engine::definition::PagedBy;
use engine::fetch::Rows;
use futures::{StreamExt, TryStreamExt, stream};
use reqwest::Url;

use super::source::{Fetching, no_rows};
use super::{Failure, Outlook, paging};

const SETS_AT_ONCE: usize = 8;
const MOST_PAGES: usize = 1000;

impl Fetching {
    pub(super) async fn all_sets(&self) -> Result<(String, Rows), Failure> {
        let variables = &self.source.variables;
        let sets: Vec<_> = variables
            .each_set()
            .into_iter()
            .take(self.sample.unwrap_or(usize::MAX))
            .map(<[_]>::to_vec)
            .collect();
        let named = |at: usize, own: Failure| match variables.names.is_empty() {
            true => own,
            false => Failure {
                message: format!(
                    "Set {} ({}): {}",
                    at + 1,
                    variables.describe(&sets[at]),
                    own.message
                ),
                ..own
            },
        };
        let one = async |at: usize| {
            self.all_pages(&sets[at])
                .await
                .map(|own| (at, own))
                .map_err(|own| named(at, own))
        };
        let each: Vec<_> = (0..sets.len()).map(one).collect();
        let mut each = stream::iter(each).buffered(SETS_AT_ONCE);
        let (mut name, mut first, mut all) = (None, None, Rows::default());
        while let Some((at, (own, mut rows))) = each.try_next().await? {
            name.get_or_insert(own);
            first
                .get_or_insert_with(|| rows.outline())
                .check_alike(&rows)
                .map_err(|own| named(at, own.into()))?;
            variables
                .names
                .iter()
                .zip(&sets[at])
                .for_each(|(name, value)| rows.add_column(name, value));
            all.append(rows);
        }
        Ok((
            name.ok_or_else(|| "The variables have no set yet.".to_owned())?,
            all,
        ))
    }

    async fn all_pages(&self, set: &[String]) -> Result<(String, Rows), Failure> {
        let (mut request, paging) = (self.request(set)?, &self.source.paging);
        let (mut name, mut all, mut last) = (String::new(), Rows::default(), Rows::default());
        for number in 1..=MOST_PAGES {
            // Nothing says which numbered page is the last: the next is missing, empty or the same.
            let may_end = paging.by == PagedBy::Number && number > 1;
            let mut reply = match self.asker.ask(request.clone()).await {
                Err(Failure {
                    outlook: Outlook::NotFound,
                    ..
                }) if may_end => return Ok((name, all)),
                Ok(reply) if may_end && reply.bytes.trim_ascii().is_empty() => {
                    return Ok((name, all));
                }
                reply => reply?,
            };
            let asked = Url::parse(&request.url).map_err(|error| error.to_string())?;
            let next = paging::next(paging, &asked, &reply, number == 1)?
                .filter(|own| *own != asked && self.sample != Some(number));
            let answer;
            (name, answer) = self.answer(&mut reply).await?;
            let on_page = |own: Failure| match paging.by {
                PagedBy::None => own,
                _ => Failure {
                    message: format!("Page {number}: {}", own.message),
                    ..own
                },
            };
            let rows = self.rows(answer).await.map_err(on_page)?;
            last.check_alike(&rows).map_err(|own| on_page(own.into()))?;
            let is_repeat = paging.by == PagedBy::Number && rows == last;
            let is_past =
                paging.by == PagedBy::Number && (rows.rows.is_empty() || is_repeat && number > 2);
            if !is_repeat {
                all.append(rows.clone());
            }
            match next.filter(|_| !is_past) {
                Some(next) => self.asker.aim(&mut request, &asked, &next),
                None if all.rows.is_empty() => return Err(no_rows(&self.source.read)),
                None => return Ok((name, all)),
            }
            last = rows;
        }
        Err(format!("The answer has more than the limit of {MOST_PAGES} pages.").into())
    }
}
