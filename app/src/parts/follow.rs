//! Work in the browser that follows what is typed.

use std::task::Poll;
use std::time::Duration;

use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// The last result of some work. It stays on screen while the next is on its way.
pub struct Followed<T> {
    pub last: RwSignal<Option<T>>,
    pub is_stale: RwSignal<bool>,
}

impl<T> Clone for Followed<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Followed<T> {}

impl<T: Send + Sync + 'static> Default for Followed<T> {
    fn default() -> Self {
        Self {
            last: RwSignal::new(None),
            is_stale: RwSignal::new(false),
        }
    }
}

impl<T: Send + Sync + 'static> Followed<T> {
    /// Works on what `source` gives, once that has not changed for `pause`. Work never runs twice
    /// at once, and inputs that were overtaken meanwhile are skipped. No input, no result.
    pub fn follow<Input: 'static>(
        self,
        pause: Duration,
        source: impl Fn() -> Option<Input> + 'static,
        work: impl AsyncFn(Input) -> Option<T> + Copy + 'static,
    ) {
        // Counts the inputs, and says which was the last that was none.
        let (turn, cleared) = (StoredValue::new(0_u32), StoredValue::new(0));
        let work_through = async move |mut inputs: mpsc::UnboundedReceiver<(u32, Input)>| {
            while let Some((own, input)) = inputs.next().await {
                if !pause.is_zero() && own == turn.get_value() {
                    sleep(pause).await;
                }
                if own != turn.get_value() {
                    continue;
                }
                let result = work(input).await;
                if cleared.try_get_value().is_some_and(|cleared| cleared < own) {
                    self.last.set(result);
                    self.is_stale.set(own != turn.get_value());
                }
            }
        };
        Effect::new(move |sender: Option<mpsc::UnboundedSender<_>>| {
            let sender = sender.unwrap_or_else(|| {
                let (sender, inputs) = mpsc::unbounded();
                spawn_while(turn, async move { work_through(inputs).await });
                sender
            });
            let input = source();
            turn.update_value(|turn| *turn += 1);
            self.is_stale.set(input.is_some());
            match input {
                Some(input) => _ = sender.unbounded_send((turn.get_value(), input)),
                None => {
                    cleared.set_value(turn.get_value());
                    self.last.set(None);
                }
            }
            sender
        });
    }
}

/// [`Followed::follow`], with no pause.
pub fn follow<Input: 'static, T: Send + Sync + 'static>(
    source: impl Fn() -> Option<Input> + 'static,
    work: impl AsyncFn(Input) -> Option<T> + Copy + 'static,
) -> Followed<T> {
    let followed = Followed::default();
    followed.follow(Duration::ZERO, source, work);
    followed
}

/// Is notified again and again, for as long as its view is there.
pub fn ticking(pause: Duration) -> Trigger {
    let ticks = Trigger::new();
    Effect::new(move |_| {
        let timer = set_interval_with_handle(move || ticks.notify(), pause).ok();
        on_cleanup(move || timer.iter().for_each(IntervalHandle::clear));
    });
    ticks
}

/// Runs a task until it ends or the view that owns `alive` has gone.
pub fn spawn_while(alive: impl IsDisposed + 'static, task: impl Future<Output = ()> + 'static) {
    let mut task = Box::pin(task);
    spawn_local(std::future::poll_fn(move |context| {
        if alive.is_disposed() {
            return Poll::Ready(());
        }
        // A task reads the signals as they stand, and means to follow none.
        let _untracked = leptos::reactive::diagnostics::SpecialNonReactiveZone::enter();
        task.as_mut().poll(context)
    }));
}

pub async fn sleep(duration: Duration) {
    let (sender, woken) = oneshot::channel();
    set_timeout(move || _ = sender.send(()), duration);
    let _ = woken.await;
}
