//! The assembly shop's rules, with no screen.

mod catalogue;
mod editing;
mod reviewing;

use std::sync::{Arc, LazyLock};
use worldline_content::Content;
use worldline_craft::shop::{Branch, Build, Edit, Placement, Workbench};
use worldline_craft::{Blueprint, Catalogue, Entry, Joint, Mount, Part, Review, Surface};
use worldline_input::{Document, Files};

static FILES: LazyLock<Content> = LazyLock::new(|| Content::for_user(Some(worldline_testing::content())).unwrap());
static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::load(&*FILES).unwrap());

fn earth() -> Surface {
    Surface { title: "Earth".into(), gravity: 9.798, pressure: 101_325.0, radius: 6_378_137.0 }
}

fn fresh(kind: &str) -> Branch {
    Branch::new(CATALOGUE.listing(kind).unwrap(), &CATALOGUE)
}

/// A workbench, worked as a player would.
struct Shop(Workbench);

impl Shop {
    fn with(blueprint: Blueprint) -> Self {
        Self(Workbench::new(Build::new(blueprint, &CATALOGUE).unwrap()))
    }

    fn stock(name: &str) -> Self {
        Self::with(
            Blueprint::read(&FILES.document(&format!("examples/designs/{name}.toml")).unwrap(), &CATALOGUE).unwrap(),
        )
    }

    /// Each under the one before, but an interstage round the engine.
    fn stack(kinds: &[&str]) -> Self {
        let mut shop = Self::with(Blueprint::default());
        shop.edit(Edit::Attach(fresh(kinds[0]).into(), None));
        for kind in &kinds[1..] {
            let points = shop.build().points(&fresh(kind), 1, &CATALOGUE);
            let lowest = points.into_iter().min_by(|a, b| a.position.0.x.total_cmp(&b.position.0.x)).unwrap();
            shop.edit(Edit::Attach(fresh(kind).into(), Some(lowest.placement)));
        }
        shop
    }

    fn build(&self) -> &Build {
        self.0.build()
    }

    fn blueprint(&self) -> &Blueprint {
        self.build().blueprint()
    }

    #[track_caller]
    fn edit(&mut self, edit: Edit) {
        self.0.apply(&edit, &CATALOGUE).unwrap();
    }

    #[track_caller]
    fn put(&mut self, branch: Branch, joint: Joint, parent: &str, count: usize) {
        let mount = Mount { count, ..Mount::new(parent, joint) };
        self.edit(Edit::Attach(branch.into(), Some(Placement { mount, between: false })));
    }

    fn entry(&self, id: &str) -> Entry {
        self.blueprint().entries[self.blueprint().index_of(id).unwrap()].clone()
    }

    #[track_caller]
    fn configure(&mut self, id: &str, change: impl FnOnce(&mut Entry)) {
        let mut entry = self.entry(id);
        change(&mut entry);
        self.edit(Edit::Configure(entry));
    }

    fn part(&self, id: &str) -> &Part {
        self.build().assembly().parts.iter().find(|part| part.is_called(id)).unwrap()
    }

    fn stages(&self) -> Vec<String> {
        self.blueprint().stages.iter().map(|ids| ids.join(" ")).collect()
    }

    fn review(&self, surface: &Surface) -> Review {
        Review::of(&Arc::new(self.build().assembly().structure().unwrap()), surface, &CATALOGUE)
    }

    fn warnings(&self) -> Vec<String> {
        self.review(&earth()).warnings.into_iter().map(|warning| warning.title).collect()
    }

    fn saved(&self) -> Document {
        Document::new("saved.toml", self.blueprint().to_string())
    }
}
