//! Sends alerts by email and by webhook.

use std::convert::Infallible;
use std::time::Duration;

use engine::definition::BodyType;
use engine::fetch::{Request, fill};
use lettre::message::header::ContentType;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use store::fetching::alerts;

use super::Alert;
use crate::fetching::Asker;
use crate::{Result, Service};

const PATIENCE: Duration = Duration::from_secs(30);

impl Service {
    /// Sends one alert, if any is due, and says whether one was. `site` is the address that people
    /// use.
    pub async fn send_alert(&self, site: &str) -> Result<bool> {
        let transaction = self.store.begin().await?;
        let unsent = alerts::claim(&transaction).await?;
        if let Some(unsent) = &unsent {
            let alert: Alert =
                serde_json::from_value(unsent.content.clone()).map_err(store::Error::from)?;
            let (recipient, link) = (&unsent.recipient, format!("{site}{}", alert.path));
            let send = async {
                match recipient.contains("://") {
                    true => self.post(recipient, &alert, &link).await,
                    false => self
                        .mail(recipient, &alert, &link)
                        .await
                        .map_err(|own| own.to_string()),
                }
            };
            let sent = tokio::time::timeout(PATIENCE, send)
                .await
                .unwrap_or_else(|own| Err(own.to_string()));
            if let Err(cause) = &sent {
                tracing::warn!(loader = alert.loader, cause, "An alert was not sent");
            }
            alerts::settle(&transaction, unsent.id, sent.is_ok()).await?;
        }
        transaction.commit().await?;
        Ok(unsent.is_some())
    }

    async fn mail(
        &self,
        recipient: &str,
        alert: &Alert,
        link: &str,
    ) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let (server, sender) = self
            .outside
            .mail
            .as_ref()
            .ok_or("SHEETLOOM_SMTP names no mail server")?;
        let message = Message::builder()
            .from(sender.parse()?)
            .to(recipient.parse()?)
            .subject(format!("Sheetloom: {}", alert.subject));
        let message = message
            .header(ContentType::TEXT_PLAIN)
            .body(format!("{}\n\n{link}\n", alert.message))?;
        AsyncSmtpTransport::<Tokio1Executor>::from_url(server)?
            .build::<Tokio1Executor>()
            .send(message)
            .await?;
        Ok(())
    }

    async fn post(&self, webhook: &str, alert: &Alert, link: &str) -> Result<(), String> {
        let mut records = Vec::new();
        let Ok(_) = fill::<Infallible>(webhook, |name| {
            records.push((name.to_owned(), name.to_lowercase()));
            Ok(None)
        });
        let asker = Asker::new(
            self.outside.clone(),
            self.open_secrets(records)
                .await
                .map_err(|own| own.to_string())?,
        );
        // Such a secret is most often the rest of the path, slashes and all.
        let Ok(url) = fill::<Infallible>(webhook, |name| Ok(Some(asker.secrets.value(name))));
        let Alert {
            kind,
            loader,
            subject,
            message,
            ..
        } = alert;
        // Chat tools show `text`, and would take `<!channel>` in it for an order.
        let text = format!("{subject}\n{message}\n{link}")
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        let body = serde_json::json!({
            "kind": kind, "loader": loader, "subject": subject,
            "message": message, "link": link, "text": text,
        });
        let mut request = Request {
            url,
            ..Request::default()
        };
        request.set_body(body.to_string(), BodyType::Json);
        asker
            .ask(request)
            .await
            .map(drop)
            .map_err(|own| asker.secrets.hide(&own.message))
    }
}
