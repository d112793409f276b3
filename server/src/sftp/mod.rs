//! The SFTP server: signing in, and the one subsystem that it offers. It has no shell.

mod folder;
mod upload;

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{HashAlg, PrivateKey};
use russh::server::{Auth, ChannelOpenHandle, Config, Handler, Msg, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, MethodKind};
use service::Service;
use service::sftp::{Folder, Proof};
use tokio::net::TcpListener;
use tokio::sync::{Notify, Semaphore};

use self::folder::Files;

const METHODS: &[MethodKind] = &[MethodKind::PublicKey, MethodKind::Password];
const MOST_CONNECTIONS: usize = 200;
const TIME_TO_SIGN_IN: Duration = Duration::from_secs(30);
/// How often the queue is looked at while it is empty.
const POLL: Duration = Duration::from_millis(300);

pub struct Sftp {
    listener: TcpListener,
    config: Arc<Config>,
    pub address: SocketAddr,
    /// That of the host key, as OpenSSH shows it.
    pub fingerprint: String,
}

impl Sftp {
    pub async fn bind(service: &Service, address: &str) -> Result<Self> {
        let listener = TcpListener::bind(address).await;
        let listener = listener.map_err(|error| {
            anyhow!("Cannot listen on {address}: {error}. Choose another address with --sftp.")
        })?;
        let key = PrivateKey::from(Ed25519Keypair::from_seed(&service.host_seed().await?));
        let fingerprint = key.fingerprint(HashAlg::Sha256).to_string();
        let mut config = Config::default();
        config.methods = METHODS.into();
        config.auth_rejection_time_initial = Some(Duration::ZERO);
        (config.keys, config.max_channels) = (vec![key], 8);
        Ok(Self {
            address: listener.local_addr()?,
            listener,
            config: config.into(),
            fingerprint,
        })
    }

    /// Never ends.
    pub async fn serve(self, service: &Service) {
        tokio::join!(
            self.accept(service),
            crate::background::repeat("Files that came by SFTP", POLL, || service.load_delivery())
        );
    }

    async fn accept(self, service: &Service) {
        let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        while let Ok(turn) = room.clone().acquire_owned().await {
            let Ok((stream, _)) = self.listener.accept().await else {
                tokio::time::sleep(POLL).await;
                continue;
            };
            let (config, service) = (self.config.clone(), service.clone());
            tokio::spawn(async move {
                if let Err(error) = converse(config, stream, service).await {
                    tracing::debug!(cause = %error, "An SFTP connection was lost");
                }
                drop(turn);
            });
        }
    }
}

async fn converse(
    config: Arc<Config>,
    stream: tokio::net::TcpStream,
    service: Service,
) -> Result<()> {
    stream.set_nodelay(true)?;
    let signed_in = Arc::new(Notify::new());
    let client = Client {
        service,
        signed_in: signed_in.clone(),
        folder: None,
        channels: HashMap::new(),
    };
    let session = tokio::time::timeout(
        TIME_TO_SIGN_IN,
        russh::server::run_stream(config, stream, client),
    )
    .await??;
    let handle = session.handle();
    // Strangers must not use up the connections.
    let watch = async {
        if tokio::time::timeout(TIME_TO_SIGN_IN, signed_in.notified())
            .await
            .is_err()
        {
            let _ = handle
                .disconnect(
                    russh::Disconnect::ByApplication,
                    "Sign in sooner.".to_owned(),
                    "en".to_owned(),
                )
                .await;
        }
        std::future::pending().await
    };
    tokio::select! {
        ended = session => ended,
        never = watch => never,
    }
}

struct Client {
    service: Service,
    signed_in: Arc<Notify>,
    folder: Option<Folder>,
    /// Those that have not asked for SFTP yet.
    channels: HashMap<ChannelId, Channel<Msg>>,
}

impl Client {
    async fn sign_in(&mut self, user: &str, proof: Proof<'_>) -> Result<Auth> {
        self.folder = match self.service.open_folder(user, proof).await {
            Ok(folder) => Some(folder),
            // By default a wrong password would rule out another try.
            Err(error) if error.is_refusal() => {
                return Ok(Auth::Reject {
                    proceed_with_methods: Some(METHODS.into()),
                    partial_success: false,
                });
            }
            Err(error) => return Err(error.into()),
        };
        self.signed_in.notify_one();
        Ok(Auth::Accept)
    }
}

impl Handler for Client {
    type Error = anyhow::Error;

    async fn auth_password(&mut self, user: &str, password: &str) -> Result<Auth> {
        self.sign_in(user, Proof::Password(password)).await
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Result<Auth> {
        self.sign_in(user, Proof::Key(&key.public_key.to_openssh()?))
            .await
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<()> {
        self.channels.insert(channel.id(), channel);
        reply.accept().await;
        Ok(())
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        name: &str,
        session: &mut Session,
    ) -> Result<()> {
        let Some((channel, folder)) = self
            .channels
            .remove(&id)
            .zip(self.folder.clone())
            .filter(|_| name == "sftp")
        else {
            return Ok(session.channel_failure(id)?);
        };
        session.channel_success(id)?;
        russh_sftp::server::run(channel.into_stream(), Files::new(folder)).await;
        Ok(())
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Result<()> {
        Ok(session.channel_failure(id)?)
    }

    async fn exec_request(&mut self, id: ChannelId, _: &[u8], session: &mut Session) -> Result<()> {
        Ok(session.channel_failure(id)?)
    }

    async fn channel_eof(&mut self, id: ChannelId, session: &mut Session) -> Result<()> {
        // Without a status, scp reports a failure.
        session.exit_status_request(id, 0)?;
        Ok(session.close(id)?)
    }
}
