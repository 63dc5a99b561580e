//! The list of parts, by category or by search.

use super::Shop;
use crate::interface::theme::{self, DIM, EDGE, GAP, MARGIN, NIGHT, SKY, line};
use crate::interface::widgets::{self, Button};
use crate::interface::words::mass;
use crate::interface::{fields, words};
use bevy_egui::egui::{Align2, Color32, Context, Id, Rect, Response, Sense, Shape as Drawing, Ui, vec2};
use worldline_craft::shop::Branch;
use worldline_craft::{Catalogue, Category, Device, Finish, Listing, Part, Shape};
use worldline_orbit::G0;

pub const WIDTH: f32 = 250.0;
const NAME: &str = "catalogue";
const ICON: f32 = 32.0;

pub struct Browser {
    category: Category,
    /// While there is one, it is looked for in every category.
    query: String,
    pub wants_keyboard: bool,
}

impl Default for Browser {
    fn default() -> Self {
        Self { category: Category::Command, query: String::new(), wants_keyboard: false }
    }
}

pub fn id() -> Id {
    Id::new(NAME)
}

fn force(newtons: f64) -> String {
    match newtons {
        ..1e3 => format!("{} N", words::number(newtons, usize::from(newtons < 10.0))),
        _ => format!("{} kN", words::number(newtons / 1e3, 0)),
    }
}

/// The figures that one would choose it by.
pub fn figures(listing: Listing, part: &Part) -> String {
    let held: f64 = part.contents.iter().map(|portion| portion.amount).sum();
    match (&part.engine, part.device) {
        (Some(engine), _) => {
            let impulse = words::number(engine.vacuum_thrust / (G0 * engine.mass_flow), 0);
            format!("{} · {impulse} s · {}", force(engine.vacuum_thrust), listing.burns().unwrap_or("solid"))
        }
        (_, Some(Device::Thruster(thruster))) => format!("{} each way", force(thruster.thrust)),
        (_, Some(Device::Panel { power })) => format!("{} W near Earth", words::number(power, 0)),
        (_, Some(Device::Parachute(parachute))) => format!("Opens below Mach {}", parachute.max_mach),
        _ if part.seats > 0 => format!("{} seats · {:.1} m wide", part.seats, 2.0 * part.shape.radius()),
        _ if listing.category() == Category::Tanks => format!("Holds {}", mass(held)),
        _ if matches!(part.shape, Shape::Fin { .. }) => format!("{:.1} m span", part.shape.radius()),
        _ => format!("{:.1} m wide · {:.1} m long", 2.0 * part.shape.radius(), part.shape.length()),
    }
}

/// Its outline from the side, in the colour of its finish.
fn icon(ui: &Ui, place: Rect, part: &Part) {
    let colour = match part.finish {
        Finish::White => theme::INK,
        Finish::Black => Color32::from_rgb(96, 110, 130),
        Finish::Metal => Color32::from_rgb(170, 180, 195),
        Finish::Foam => Color32::from_rgb(214, 128, 62),
        Finish::Foil => Color32::from_rgb(228, 186, 88),
    };
    ui.painter().rect_filled(place, 5, NIGHT);
    let (length, radius) = (part.shape.length(), part.shape.radius());
    let scale = f64::from(place.height() - 8.0) / length.max(2.0 * radius);
    let at = |x: f64, out: f64| place.center() + vec2((out * scale) as f32, (-(x + 0.5 * length) * scale) as f32);
    let pieces: Vec<Vec<_>> = match &part.shape {
        Shape::Lathe { outline, .. } => {
            let band = |&[[x0, r0], [x1, r1]]: &[[f64; 2]; 2]| vec![at(x0, -r0), at(x0, r0), at(x1, r1), at(x1, -r1)];
            outline.array_windows().map(band).collect()
        }
        Shape::Fin { .. } => {
            vec![part.corners()[..4].iter().map(|corner| at(corner.0.x, corner.0.y - 0.5 * radius)).collect()]
        }
    };
    for piece in pieces {
        // A bare mesh, because egui's smoothing draws spikes on a sliver.
        let mut mesh = bevy_egui::egui::Mesh::default();
        piece.iter().for_each(|corner| mesh.colored_vertex(*corner, colour));
        mesh.indices = vec![0, 1, 2, 0, 2, 3];
        ui.painter().add(Drawing::mesh(mesh));
        for side in [[piece[1], piece[2]], [piece[3], piece[0]]] {
            ui.painter().line_segment(side, line(1.0, colour));
        }
    }
    if part.decoupler.is_some() {
        ui.painter().hline(place.shrink(3.0).x_range(), at(0.0, 0.0).y - 2.0, line(1.0, theme::AMBER));
    }
}

fn row(ui: &mut Ui, listing: Listing, catalogue: &Catalogue, in_hand: bool) -> Response {
    let part = catalogue.sample(listing);
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (place, picture) = ui.allocate_exact_size(vec2(ICON, widgets::HEIGHT + 14.0), Sense::CLICK | Sense::DRAG);
        icon(ui, Rect::from_center_size(place.center(), vec2(ICON, ICON)), &part);
        widgets::item(ui, listing.title(), &mass(part.dry_mass), &figures(listing, &part), in_hand) | picture
    });
    row.inner.on_hover_text(format!("{}\nCost {}", listing.description(), words::number(part.cost, 0)))
}

pub fn show(context: &Context, shop: &mut Shop) {
    let universe = shop.universe.clone();
    theme::panel_under(context, NAME, "design", Align2::LEFT_TOP, WIDTH, |ui| {
        let browser = &mut shop.browser;
        let search = fields::live(ui, &mut browser.query, "Search the parts");
        if std::mem::take(&mut browser.wants_keyboard) {
            search.request_focus();
        }
        let searching = !browser.query.trim().is_empty();
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            let width = widgets::share_of_row(ui, 3).floor();
            for (category, title) in Category::ALL {
                let lit = (category == browser.category && !searching).then_some(SKY);
                if Button::new(title).width(width).lit(lit).show(ui) {
                    (browser.category, browser.query) = (category, String::new());
                }
            }
        });
        ui.painter().hline(ui.min_rect().x_range(), ui.cursor().top() + 1.0, line(1.0, EDGE));
        ui.add_space(GAP);

        let mut found = universe.catalogue.search(&browser.query);
        found.retain(|listing| searching || listing.category() == browser.category);
        if found.is_empty() {
            return widgets::note(ui, "No part fits those words.", DIM);
        }
        let height = context.viewport_rect().bottom() - ui.cursor().top() - MARGIN - 10.0;
        let name = format!("parts {:?} {}", browser.category, browser.query);
        widgets::list(ui, &name, height.max(widgets::HEIGHT), |ui| {
            for listing in found {
                let in_hand = shop.hand.as_ref().is_some_and(|hand| hand.branch.head().kind == listing.name);
                let row = row(ui, listing, &universe.catalogue, in_hand);
                if row.drag_started() || row.clicked() {
                    search.surrender_focus();
                    shop.pick_up(
                        Branch::new(listing, &universe.catalogue),
                        ui.input(|input| input.pointer.primary_down()),
                    );
                }
            }
        });
    });
}
