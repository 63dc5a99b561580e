//! Checks each object in a trajectory file:
//! `cargo run --release -p worldline-exchange --example check_file -- FILE`.

use std::error::Error;
use std::path::PathBuf;
use worldline_content::Content;
use worldline_exchange::Trajectory;
use worldline_exchange::validate::Validator;
use worldline_planet::System;

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("give a Horizons, OEM, SPK or TLE file")?);
    let system = System::load(&Content::built_in())?;
    let validator = Validator::new(&system);
    for trajectory in Trajectory::read_all(&path, &system)? {
        let report = validator.check(&trajectory)?;
        println!("{}: at most {:.3} m out, RMS {:.3} m", trajectory.target, report.max_error(), report.rms_error());
        for manoeuvre in &report.manoeuvres {
            println!("  a burn of {:.2} m/s at {}", manoeuvre.delta_v, manoeuvre.start);
        }
        if let Some(diagnosis) = validator.diagnose(&trajectory, None) {
            println!("  {diagnosis}");
        }
    }
    Ok(())
}
