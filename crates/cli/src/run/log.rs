//! The flight log that a person reads.

use worldline_sim::report::{CraftReport, mission_time};
use worldline_sim::{Craft, Simulation, Status};

pub fn flight_log(simulation: &Simulation) -> String {
    let time = |instant: worldline_orbit::Instant| mission_time(instant.seconds_since(simulation.start()));
    let name_width = simulation.fleet().map(|craft| craft.name.chars().count()).max().unwrap_or(0);
    let time_width = time(simulation.now()).len();

    let mut lines = vec![format!("From {}", simulation.start()), String::new()];
    for event in simulation.events_by_time().into_iter().filter(|event| simulation.is_news(event)) {
        lines.push(format!(
            "{:time_width$}  {:name_width$}  {}",
            time(event.time),
            simulation.name_of(event),
            simulation.describe(event)
        ));
    }
    lines.extend([String::new(), format!("At {}, {}", time(simulation.now()), simulation.now()), String::new()]);
    lines.extend(
        simulation.fleet().map(|craft| format!("  {:name_width$}  {}", craft.name, standing(simulation, craft))),
    );
    lines.join("\n") + "\n"
}

fn standing(simulation: &Simulation, craft: &Craft) -> String {
    let CraftReport { status, mass_kg, altitude_km, elements, .. } = simulation.craft_report(craft);
    let situation = simulation.snapshot(craft).situation;
    let (body, place) = (&situation.body.title, situation.place());
    let now = match status {
        Status::Destroyed => return format!("destroyed at {place}"),
        Status::Recovered => return format!("recovered at {place}"),
        Status::Resting => format!("resting on {body} at {place}"),
        Status::Flying if situation.in_air() => {
            format!("flying {altitude_km:.1} km above {body}, at {:.0} m/s", situation.surface_velocity().norm())
        }
        Status::Flying => format!("flying about {body}, {elements}"),
        Status::Coasting => format!("coasting about {body}, {elements}"),
    };
    let next = craft.pilot.remaining().first().map_or_else(String::new, |step| format!("; still to {}", step.action));
    format!("{now}; {mass_kg:.0} kg, {:.0} m/s left{next}", craft.vehicle.delta_v())
}
