use super::*;
use worldline_craft::{Design, Dimension, Paint};
use worldline_orbit::G0;
use worldline_testing::{assert_near, reference, rows};

#[test]
fn every_built_in_part_is_described_and_can_be_found() {
    let catalogue = Catalogue::load(&Content::built_in()).unwrap();
    let all = catalogue.search("");
    assert!(all.len() >= 60);
    for part in all {
        assert!(part.description().ends_with('.'), "{}", part.name);
        assert!(catalogue.search(&part.title().to_uppercase()).iter().any(|found| found.name == part.name));
    }
    let names = |words| catalogue.search(words).iter().map(|part| part.name).collect::<Vec<_>>();
    assert_eq!(names("methalox vacuum"), ["raptor-vacuum"]);
    assert!(names("rcs").contains(&"thruster-block"));
}

#[test]
fn engines_have_their_published_figures() {
    let Some(table) = reference("missions/engines.csv").map(|file| rows(&file)) else { return };
    let published = [
        ("f-1", "F-1", "SA-504"),
        ("j-2", "J-2", ""),
        ("service-engine", "AJ10-137 (SPS)", ""),
        ("merlin", "Merlin 1D++", ""),
        ("merlin-vacuum", "Merlin 1DVac+", ""),
        ("rl10", "RL10C-1", ""),
        ("rl10b", "RL10B-2", ""),
        ("rs-25", "SSME", "Block IIA"),
        ("rd-180", "RD-180", ""),
        ("raptor", "Raptor-2", ""),
        ("raptor-vacuum", "Raptor-2-Vacuum", ""),
        ("oms", "AJ10-190", "Shuttle"),
        ("lunar-descent", "LMDE-H", ""),
        ("lunar-ascent", "LMAE", ""),
    ];
    for (kind, name, variant) in published {
        let row =
            table.iter().find(|row| row.text("engine") == name && row.text("variant").starts_with(variant)).unwrap();
        let part = CATALOGUE.sample(CATALOGUE.listing(kind).unwrap());
        let engine = part.engine.unwrap();
        let isp = |pressure: f64| (engine.vacuum_thrust - pressure * engine.exit_area) / (G0 * engine.mass_flow);
        let ours = [
            ("dry_mass_kg", part.dry_mass),
            ("thrust_vac_kN", engine.vacuum_thrust / 1e3),
            ("isp_vac_s", isp(0.0)),
            ("isp_sl_s", isp(101_325.0)),
        ];
        // The parts' files round some figures to the unit.
        for (column, ours) in ours.into_iter().filter(|(column, _)| !row.text(column).is_empty()) {
            assert!((ours - row.number(column)).abs() <= 0.5, "{kind} {column}: {ours}");
        }
    }
}

#[test]
fn side_points_add_the_mass_drag_and_cost_that_the_parts_file_gives() {
    let mut shop = Shop::stack(&["tank"]);
    let figures = |shop: &Shop| {
        let drag = shop.build().assembly().structure().unwrap().aerodynamics().drag_area(2.0);
        [shop.part("tank").dry_mass, drag, shop.part("tank").cost]
    };
    let plain = figures(&shop);
    shop.configure("tank", |tank| tank.choices.side_points = Some(6));
    for ((with, without), each) in figures(&shop).into_iter().zip(plain).zip([30.0, 0.02, 15_000.0]) {
        assert_near(with - without, 6.0 * each, 1e-6);
    }
    let refusal = |text: String| Design::read(&Document::new("my.toml", text), &CATALOGUE).unwrap_err().to_string();
    assert_eq!(refusal(shop.saved().text().replace("= 6", "= 17")), "my.toml:6: a tank has room for 16 side points");

    shop.put(fresh("side-decoupler"), Joint::Beside, "tank", 8);
    assert_eq!(shop.part("tank").side_points.count, 8);
    assert!(refusal(shop.saved().text().replace("side_points = 8", "side_points = 2")).contains("needs 8 side points"));
}

#[test]
fn a_tank_holds_fuel_oxidiser_or_both() {
    let mut shop = Shop::stack(&["tank"]);
    shop.configure("tank", |tank| tank.choices.size = [(Dimension::Diameter, 2.0), (Dimension::Length, 5.0)].into());
    let kerolox = CATALOGUE.propellants().into_iter().find(|propellant| propellant.name == "kerolox").unwrap();
    let (volume, mut costs) = (0.92 * 5.0 * std::f64::consts::PI, Vec::new());
    let both = 3.36 / (1.0 / 820.0 + 2.36 / 1141.0);
    for (contents, density) in [(kerolox.fuel, 820.0), (Some(kerolox.name), both), (kerolox.oxidiser, 1141.0)] {
        shop.configure("tank", |tank| tank.choices.contents = contents.map(String::from));
        assert_near(shop.part("tank").contents.iter().map(|portion| portion.amount).sum(), volume * density, 1e-6);
        costs.push(shop.part("tank").cost);
    }
    assert!(costs[0] > costs[1] && costs[1] > costs[2], "kerosene is dearer than oxygen");
}

#[test]
fn paint_is_kept_in_the_file_and_a_wrong_colour_is_refused() {
    let mut shop = Shop::stock("two-stage");
    shop.edit(Edit::PaintAll(Some(Paint([200, 16, 46]))));
    let design = Design::read(&shop.saved(), &CATALOGUE).unwrap();
    let paint = |id| design.structure.parts().iter().find(|part| part.is_called(id)).unwrap().paint;
    assert_eq!([paint("first-stage"), paint("upper-engine")], [Some(Paint([0xc8, 0x10, 0x2e])), None]);
    for wrong in ["red", "#c8102", "#+8102e", "#c8102é"] {
        let document = Document::new("my.toml", shop.saved().text().replace("#c8102e", wrong));
        assert!(Design::read(&document, &CATALOGUE).unwrap_err().to_string().contains("is not a colour"));
    }
}
