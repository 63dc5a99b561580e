//! What the assembly shop does for one edit to a design of 500 parts.

use divan::Bencher;
use std::sync::{Arc, LazyLock};
use worldline_content::Content;
use worldline_craft::shop::{Branch, Build, Edit, Placement};
use worldline_craft::{Blueprint, Catalogue, Joint, Mount, Review, Surface};
use worldline_input::Files;

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::load(&Content::built_in()).expect("built-in parts"));
/// How many symmetric copies each added part has. With one, there are as many entries as parts.
const SYMMETRIES: [usize; 2] = [8, 1];

fn main() {
    divan::main();
}

fn new_part(kind: &str) -> Branch {
    Branch::new(CATALOGUE.listing(kind).expect("a built-in part"), &CATALOGUE)
}

fn attach(kind: &str, mount: Mount) -> Edit {
    Edit::Attach(new_part(kind).into(), Some(Placement { mount, between: false }))
}

/// The Saturn V, hung with tanks, fins, thrusters and batteries.
fn large(count: usize) -> Build {
    let document = Content::built_in().document("examples/designs/saturn-v.toml").expect("a stock design");
    let blueprint = Blueprint::read(&document, &CATALOGUE).expect("a sound design");
    let mut build = Build::new(blueprint, &CATALOGUE).expect("a sound design");
    for number in 0.. {
        if build.assembly().parts.len() >= 500 {
            break;
        }
        let kind = ["payload", "fin", "thruster-block", "battery"][number % 4];
        let stage = ["first-stage", "second-stage", "third-stage"][number % 3];
        let (offset, angle) = ((number % 13) as f64 - 6.0, number as f64);
        build = build
            .edited(&attach(kind, Mount { count, offset, angle, ..Mount::new(stage, Joint::Beside) }), &CATALOGUE)
            .expect("it fits");
    }
    build
}

/// The design is changed, every part is placed again, and the stages are worked out.
#[divan::bench(args = SYMMETRIES, sample_count = 30)]
fn edit(bencher: Bencher, symmetry: usize) {
    let (build, edit) =
        (large(symmetry), attach("fin", Mount { count: 4, ..Mount::new("first-stage", Joint::Beside) }));
    bencher.bench_local(|| build.edited(&edit, &CATALOGUE));
}

#[divan::bench(args = SYMMETRIES, sample_count = 30)]
fn find_points(bencher: Bencher, symmetry: usize) {
    let (build, tank) = (large(symmetry), new_part("tank"));
    bencher.bench_local(|| build.points(&tank, 1, &CATALOGUE));
}

/// Delta-v by stage, the three centres and the warnings.
#[divan::bench(args = SYMMETRIES, sample_count = 10)]
fn review(bencher: Bencher, symmetry: usize) {
    let earth = Surface { title: "Earth".into(), gravity: 9.8, pressure: 101_325.0, radius: 6.378e6 };
    let build = large(symmetry);
    bencher.bench_local(|| Review::of(&Arc::new(build.assembly().structure().expect("parts")), &earth, &CATALOGUE));
}
