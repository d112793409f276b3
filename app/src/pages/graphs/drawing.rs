//! A node between its neighbours: on the left those that lead to it, on the right those that it
//! leads to.

use engine::graph::{Link, NodeDetail};
use leptos::prelude::*;

/// On each side. The lists under the drawing have them all.
const MOST_NEIGHBOURS: usize = 8;
const WIDTH: f64 = 900.0;
const BOX: [f64; 2] = [170.0, 28.0];
const STEP: f64 = 38.0;

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// `at` is its middle.
fn labelled_box(label: &str, [x, y]: [f64; 2]) -> impl IntoView + use<> {
    let (left, top) = (x - BOX[0] / 2.0, y - BOX[1] / 2.0);
    view! {
        <rect x=left y=top width=BOX[0] height=BOX[1] rx="6" />
        <text x=x y=y>{shortened(label, 22)}</text>
    }
}

pub fn neighbours(
    node: &NodeDetail,
    title: &str,
    path: impl Fn(&str) -> String,
) -> Option<AnyView> {
    let shown = |links: &[Link]| links.len().min(MOST_NEIGHBOURS);
    let rows = Some(shown(&node.incoming).max(shown(&node.outgoing))).filter(|own| *own > 0)?;
    let middle = [WIDTH / 2.0, (rows as f64 * STEP + STEP) / 2.0];
    let side = |links: &[Link], direction: f64| {
        let one = |(at, Link { fact, label }): (usize, &Link)| {
            let id = if direction < 0.0 {
                &fact.node
            } else {
                &fact.value
            };
            let x = middle[0] + direction * (WIDTH - BOX[0] - 4.0) / 2.0;
            let y = middle[1] + (at as f64 - (shown(links) - 1) as f64 / 2.0) * STEP;
            let [near, far] = [
                middle[0] + direction * BOX[0] / 2.0,
                x - direction * BOX[0] / 2.0,
            ];
            let (bend, level) = (near + direction * 25.0, near + direction * 50.0);
            let (start, tip) = (
                middle[1],
                if direction < 0.0 {
                    [near, middle[1]]
                } else {
                    [far, y]
                },
            );
            let line = format!(
                "M{near} {start}C{bend} {start} {bend} {y} {level} {y}H{far}M{} {}m-7 -4l7 4l-7 4",
                tip[0], tip[1]
            );
            let name = label.as_ref().unwrap_or(id);
            view! {
                <path d=line />
                <text class="key" x={(level + far) / 2.0} y={y - 9.0}>
                    {shortened(&fact.key, 20)}
                </text>
                <g>
                    <a href=path(id) aria-label=name.clone()>{labelled_box(name, [x, y])}</a>
                </g>
            }
        };
        links
            .iter()
            .take(MOST_NEIGHBOURS)
            .enumerate()
            .map(one)
            .collect_view()
    };
    let (left, right) = (side(&node.incoming, -1.0), side(&node.outgoing, 1.0));
    let frame = format!("0 0 {WIDTH} {}", middle[1] * 2.0);
    let own = labelled_box(title, middle);
    let drawing = view! {
        <div class="neighbours">
            <svg viewBox=frame role="group" aria-label="Its neighbours">
                {left} {right} <g class="own">{own}</g>
            </svg>
        </div>
    };
    Some(drawing.into_any())
}
