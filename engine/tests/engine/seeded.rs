//! Runs a case with one seed after another. No input may cause a panic, not even one that is
//! caught: in wasm none can be.

use std::cell::Cell;
use std::sync::Once;
use std::time::{Duration, Instant};

use fastrand::Rng;

thread_local! {
    static PANICS: Cell<usize> = const { Cell::new(0) };
}

/// With `FUZZ_MINUTES` set, it goes on past its rounds for that long.
pub fn each_seed(rounds: u64, case: impl Fn(&mut Rng)) {
    static COUNT_PANICS: Once = Once::new();
    COUNT_PANICS.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            PANICS.set(PANICS.get() + 1);
            report(panic);
        }));
    });
    let minutes = std::env::var("FUZZ_MINUTES").map_or(0, |own| own.parse().unwrap());
    let end = Instant::now() + Duration::from_mins(minutes);
    let mut seed = 0;
    while seed < rounds || Instant::now() < end {
        let run = std::panic::AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)));
        let _ = std::panic::catch_unwind(run);
        assert_eq!(PANICS.get(), 0, "seed {seed} caused a panic");
        seed += 1;
    }
    println!("{seed} seeds passed.");
}
