//! A file that the server fetches for a loader, which is then taken as if it were dropped.

use chrono::NaiveDate;
use engine::definition::Definition;
use gloo_net::http::Request;

use super::{Desk, answered, content};
use crate::calls::Failure;

impl Desk {
    pub async fn take_sample(
        self,
        definition: &Definition,
        date: Option<NaiveDate>,
    ) -> Result<(), Failure> {
        let request =
            Request::post("/api/v1/samples").query(date.map(|own| ("date", own.to_string())));
        let response = answered(request.json(definition)).await?;
        let disposition = response
            .headers()
            .get("content-disposition")
            .unwrap_or_default();
        let name =
            js_sys::decode_uri_component(disposition.rsplit('\'').next().unwrap_or_default());
        let name = name.map(String::from).unwrap_or_default();
        let content = content(response).await.ok_or(Failure::Unreachable)?;
        match definition.makes_series() {
            true => self.take(name, content),
            false => self.fill_tray(vec![(name, content)]),
        }
        Ok(())
    }
}
