//! Heat, load and dynamic pressure, and the warning that names the part which is about to give way.

use super::theme::{self, AMBER, DIM, INK, NIGHT, RED, SMALL, caption, text};
use super::words;
use bevy_egui::egui::{Align2, Color32, Context, Frame, Ui, vec2};
use worldline_craft::Harm;
use worldline_orbit::G0;
use worldline_sim::{Craft, Gauges, Simulation};

/// The shares of a limit from which a gauge is amber, and red.
const HIGH: f64 = 0.7;
const CRITICAL: f64 = 0.9;
/// In pascals: the end of the gauge, which is about half as much again as a launcher meets.
const FULL_PRESSURE: f64 = 50e3;

fn colour(share: f64) -> Color32 {
    [DIM, AMBER, RED][usize::from(share > HIGH) + usize::from(share > CRITICAL)]
}

pub fn show(ui: &mut Ui, simulation: &Simulation, craft: &Craft, gauges: &Gauges) {
    let (pressure, g) =
        (simulation.snapshot(craft).situation.dynamic_pressure(), simulation.felt_acceleration(craft) / G0);
    let part = |index: usize| &craft.vehicle.structure().parts()[index].id;
    let bars = [
        (
            "Heat",
            format!("{:.0}%", 100.0 * gauges.heat.share.max(0.0)),
            gauges.heat.share,
            format!("Of what the hottest part can bear: {}", part(gauges.heat.part)),
        ),
        (
            "Load",
            format!("{g:.1} g"),
            gauges.load.share,
            format!("The bar is the part that the air is nearest to breaking: {}", part(gauges.load.part)),
        ),
        ("Q", format!("{} kPa", words::number(pressure / 1e3, 1)), pressure / FULL_PRESSURE, "Dynamic pressure".into()),
    ];
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 14.0);
    ui.columns(bars.len(), |columns| {
        for (ui, (name, value, share, hint)) in columns.iter_mut().zip(bars) {
            let bar = ui.vertical(|ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
                theme::spread(ui, caption(name), text(value, SMALL, if share > HIGH { colour(share) } else { INK }));
                theme::gauge(ui, share, colour(share));
            });
            bar.response.on_hover_text(hint);
        }
    });
    ui.spacing_mut().item_spacing.x = spacing;
}

/// Over the view, where it cannot be missed. It beats once the part is near to failing.
pub fn warn(context: &Context, craft: &Craft, gauges: &Gauges) {
    let strain = gauges.heat.worse(gauges.load);
    if strain.share <= HIGH {
        return;
    }
    let harm = match strain.harm {
        Harm::Heat => "Heat",
        Harm::Deceleration => "Deceleration",
        Harm::Pressure => "Wind",
        Harm::Bending => "Bending",
    };
    let warning = format!(
        "{harm}: {} is at {:.0}% of its limit",
        craft.vehicle.structure().parts()[strain.part].id,
        100.0 * strain.share
    );
    let beat = strain.share > CRITICAL && context.input(|input| input.time).fract() < 0.5;
    let (fill, ink) = if beat { (RED, NIGHT) } else { (theme::GLASS, colour(strain.share)) };
    theme::area("warning", Align2::CENTER_TOP, vec2(0.0, 120.0)).interactable(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(bevy_egui::egui::TextWrapMode::Extend);
        Frame::new().fill(fill).corner_radius(8).inner_margin(10).show(ui, |ui| ui.label(text(warning, 18.0, ink)));
    });
}

#[cfg(test)]
mod tests {
    use crate::harness::Harness;

    #[test]
    fn a_hot_part_is_named_before_it_fails_and_shown_after() {
        let bare = "design = 'probe'\nstate = { center = 'earth', position_km = [6480, 0, 0], velocity_km_s = [-0.3, 7.6, 0] }";
        let mut game = Harness::with_craft(&[bare], &[]);
        game.set_frame_seconds(0.2);
        game.wait_for("% of its limit");
        assert!(game.sees("Heat: ") && !game.sees("is lost"));
        game.wait_for("is lost");
        assert!(game.sees("First to fail"), "{:?}", game.words());
        let lost = game.simulation().now();
        game.click("Go back to");
        assert!(game.simulation().now() < lost && !game.sees("is lost"));
    }
}
