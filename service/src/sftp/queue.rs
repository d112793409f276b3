//! Loads the files that have been delivered, each loader's in their order.

use engine::catalog::Basis;
use engine::report::Report;
use engine::tables::DeliveryState;
use store::access::Sight;
use store::loaders;
use store::sftp::deliveries::{self, Due};

use crate::alerts::{Alert, Kind};
use crate::load::unwatched;
use crate::tables::namesake;
use crate::{Actor, Batch, Consent, Fault, File, LoadRequest, Result, Service};

impl Service {
    /// Loads one file, if any is due, and says whether one was.
    ///
    /// # Errors
    /// When the database is away. The file then stays in the queue.
    pub async fn load_delivery(&self) -> Result<bool> {
        let transaction = self.store.begin().await?;
        let due = deliveries::claim(&transaction).await?;
        if let Some(due) = &due {
            let (state, message) = match self.load_due(due).await {
                Ok(report) => report.outcome(
                    DeliveryState::Loaded,
                    DeliveryState::Held,
                    DeliveryState::Refused,
                ),
                Err(error) if error.fault() == Fault::Unavailable => return Err(error),
                Err(error) => (DeliveryState::Refused, error.told()),
            };
            if state != DeliveryState::Loaded {
                tracing::warn!(
                    loader = due.code,
                    user = due.sender,
                    ?state,
                    "A file that came by SFTP was not loaded"
                );
            }
            if state == DeliveryState::Refused
                && let Some(saved) = loaders::find(
                    &transaction,
                    &Sight::default(),
                    &due.code.parse().unwrap_or_default(),
                )
                .await?
            {
                let (definition, message) = (
                    &saved.definition,
                    format!("{} came by SFTP, and was refused. {message}", due.name),
                );
                Alert::new(
                    definition,
                    Kind::Failure,
                    message,
                    Alert::loader_path(definition),
                )
                .raise(&transaction, definition, &format!("delivery {}", due.id))
                .await?;
            }
            deliveries::settle(&transaction, due, state, &message).await?;
        }
        transaction.commit().await?;
        Ok(due.is_some())
    }

    async fn load_due(&self, due: &Due) -> Result<Report> {
        let actor = Actor::of_sftp(
            &due.sender,
            Sight::of_loader(self.store.connection(), due.loader).await?,
        );
        let saved = self
            .loader(&actor, &due.code.parse().unwrap_or_default())
            .await?;
        let mut request = LoadRequest {
            file: File::Draft(due.file.clone()),
            file_name: due.name.clone(),
            definition: saved.definition,
            basis: Basis::Version(saved.version),
            consent: Consent::Unattended,
            // A server may die between the load and the note that it is done.
            idempotency_key: Some(format!("delivery {}", due.id)),
            batch: Batch {
                delivered: due.delivered.clone(),
                may_be_cut: due.may_be_cut,
                ..Batch::default()
            },
        };
        // A sender cannot type a load id. Overwriting one is held until someone confirms it.
        let transaction = self.store.begin_reading().await?;
        request.batch.load_id = namesake(&transaction, &request).await?;
        transaction.commit().await?;
        self.load_own(&actor, (&request, None), unwatched()).await
    }
}
