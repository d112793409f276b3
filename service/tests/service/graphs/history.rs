//! Undo, redo, purge and as-of, against a model that applies the loads that count in their order.

use std::collections::{BTreeMap, BTreeSet};

use engine::history::AsOf;
use sheetloom_service::GraphFormat;

use super::{loader, people};
use crate::fixture::{Fixture, actor};

#[derive(Clone, Copy)]
enum Step {
    /// A node with its age and its home.
    Put(u8, u8, u8),
    Delete(u8),
}

/// As [`Fixture::facts`] writes them.
fn model(steps: impl Iterator<Item = Step>) -> String {
    let (mut nodes, mut ages, mut homes) = (BTreeSet::new(), BTreeMap::new(), BTreeSet::new());
    for step in steps {
        match step {
            Step::Put(node, age, home) => {
                nodes.extend([node, home]);
                ages.insert(node, age);
                homes.insert((node, home));
            }
            Step::Delete(node) => {
                nodes.remove(&node);
                ages.remove(&node);
                homes.retain(|own| own.0 != node && own.1 != node);
            }
        }
    }
    let mut all: Vec<_> = nodes.iter().map(|own| format!("n{own}")).collect();
    all.extend(ages.iter().map(|(node, age)| format!("n{node}.age={age}")));
    all.extend(
        homes
            .iter()
            .map(|(node, home)| format!("n{node}>home>n{home}")),
    );
    all.sort();
    all.join(" ")
}

impl Fixture {
    async fn facts_as_of(&self, load: i32) -> String {
        let (then, mut turtle) = (
            self.service
                .as_of(actor(), Some(AsOf::Load(load)))
                .await
                .unwrap(),
            Vec::new(),
        );
        self.service
            .export_graph(&then, "main", GraphFormat::Turtle, &mut turtle)
            .await
            .unwrap();
        String::from_utf8(turtle).unwrap()
    }
}

#[tokio::test]
async fn random_loads_undos_and_purges_leave_what_the_loads_that_count_would_make() {
    for seed in 0..3 {
        let (fixture, mut random) = (Fixture::new().await, fastrand::Rng::with_seed(seed));
        // Each file's load, with the last load that stands for it and whether it counts.
        let mut files: Vec<(i32, Step, i32, bool)> = Vec::new();
        let mut past = Vec::new();
        for _ in 0..30 {
            let at = random.usize(..files.len().max(1));
            match random.u8(..10) {
                0 if files.len() > 3 => {
                    let purged = files.remove(at).0;
                    fixture.service.purge(&actor(), purged).await.unwrap();
                    past.retain(|own: &(i32, _)| own.0 < purged);
                    assert_eq!(
                        fixture
                            .rows(&format!("SELECT FROM facts WHERE origin = {purged}"))
                            .await
                            .len(),
                        0
                    );
                }
                1..=3 if !files.is_empty() => {
                    files[at].2 = fixture
                        .service
                        .undo(&actor(), files[at].2, None)
                        .await
                        .unwrap()
                        .load
                        .unwrap();
                    files[at].3 ^= true;
                }
                kind => {
                    let [node, age, home] = [(); 3].map(|()| random.u8(..4));
                    let (step, rows) = match kind {
                        4 | 5 => (Step::Delete(node), format!("DELETE\nn{node}")),
                        _ => (
                            Step::Put(node, age, home),
                            format!("NODE|age|home\nn{node}|{age}|n{home}"),
                        ),
                    };
                    let load = fixture.add(people(&rows)).await.load.unwrap();
                    files.push((load, step, load, true));
                    past.push((load, fixture.facts_as_of(load).await));
                }
            }
            let expected = model(files.iter().filter(|own| own.3).map(|own| own.1));
            assert_eq!(fixture.facts("main").await, expected, "seed {seed}");
        }
        for (load, then) in past {
            assert_eq!(fixture.facts_as_of(load).await, then, "seed {seed}");
        }
    }
}

#[tokio::test]
async fn loaders_share_a_graph_and_other_graphs_stay_apart() {
    let fixture = Fixture::new().await;
    fixture.add(people("NODE|name\nann|Ann")).await;
    fixture
        .load(
            &crate::fixture::coded("OTHER", loader("main")),
            people("NODE|knows\nbob|ann"),
        )
        .await;
    fixture
        .load(&loader("apart"), people("NODE|name\nann|Anna"))
        .await;
    fixture.service.undo(&actor(), 1, None).await.unwrap();
    assert_eq!(
        [fixture.facts("main").await, fixture.facts("apart").await],
        ["ann bob bob>knows>ann", "ann ann.name=Anna"]
    );
}

#[tokio::test]
async fn what_is_newer_than_the_retention_setting_is_still_undone() {
    let fixture = Fixture::new().await;
    for age in 1..=3 {
        fixture.add(people(&format!("NODE|age\nann|{age}"))).await;
    }
    fixture.keep_history_from(2).await;
    assert!(fixture.service.undo(&actor(), 2, None).await.is_err());
    fixture.service.undo(&actor(), 3, None).await.unwrap();
    assert_eq!(
        fixture
            .rows("SELECT DISTINCT value FROM facts WHERE class = 1 ORDER BY 1")
            .await,
        ["2", "3"]
    );
    fixture.service.purge(&actor(), 2).await.unwrap();
    assert_eq!(fixture.facts("main").await, "ann");
}

#[tokio::test]
async fn a_purge_past_the_retention_setting_keeps_just_what_other_files_state() {
    let fixture = Fixture::new().await;
    for rows in ["ann|Ann|1\nbob|Bob\ncy|Cy", "ann|Ann|2\nbob", "cy|Cy"] {
        fixture.add(people(&format!("NODE|name|age\n{rows}"))).await;
    }
    fixture.keep_history_from(2).await;
    for (load, left) in [
        (1, "ann ann.age=2 ann.name=Ann bob cy cy.name=Cy"),
        (2, "cy cy.name=Cy"),
        (3, ""),
    ] {
        fixture.service.purge(&actor(), load).await.unwrap();
        assert_eq!(fixture.facts("main").await, left);
    }
    assert_eq!(fixture.rows("SELECT count(*) FROM facts").await, ["0"]);
}
