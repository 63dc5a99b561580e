//! What `validate` found: as text, JSON, CSV and a plot.

use crate::plot::{Panel, Series, line_chart};
use serde_json::{Value, json};
use std::fmt;
use std::path::Path;
use worldline_exchange::validate::{Basis, Report, Residual};
use worldline_exchange::{Segment, Trajectory, harmless_cell};
use worldline_orbit::time::DAY;

const AXES: [&str; 3] = ["radial", "along-track", "cross-track"];
const MOST_MANOEUVRES_LISTED: usize = 12;

/// On one object.
pub struct Finding {
    pub trajectory: Trajectory,
    pub other: Option<Trajectory>,
    pub report: Report,
    pub diagnosis: Option<String>,
}

/// There is at least one finding, and each has at least one residual.
pub struct Verdict {
    pub findings: Vec<Finding>,
    pub tolerance: f64,
}

/// What the segments say, with each answer once.
fn said(trajectory: &Trajectory, say: impl Fn(&Segment) -> String) -> String {
    let answers: std::collections::BTreeSet<String> = trajectory.segments.iter().map(say).collect();
    Vec::from_iter(answers).join(", ")
}

/// The centre, frame and time scale.
fn understood(trajectory: &Trajectory) -> [String; 3] {
    [
        said(trajectory, |s| s.center.to_string()),
        said(trajectory, |s| s.frame.to_string()),
        said(trajectory, |s| s.scale.to_string()),
    ]
}

fn length(metres: f64) -> String {
    match metres {
        0.0 => "0 m".into(),
        ..1e-3 => format!("{metres:.1e} m"),
        ..1e3 => format!("{metres:.3} m"),
        _ => format!("{:.3} km", metres / 1e3),
    }
}

fn naming(residual: &Residual) -> String {
    let line = residual.line.map_or(String::new(), |line| format!(", line {line}"));
    format!("record {}{line}", residual.index + 1)
}

impl Finding {
    fn worst(&self) -> &Residual {
        self.report.worst().expect("a check with no residual is an error")
    }

    /// In the time scale of the file.
    fn date(&self, instant: worldline_orbit::Instant) -> String {
        let scale = self.trajectory.segments[0].scale;
        format!("{} {scale}", instant.iso(scale, 3))
    }

    fn reference(&self) -> String {
        match (&self.other, &self.report.basis) {
            (Some(other), _) => {
                let [center, frame, scale] = understood(other);
                format!("{} ({}: {} about {center}, {frame}, {scale})", other.file, other.format, other.target)
            }
            (None, Basis::Propagation(_)) => "a propagation from the first record of each segment".into(),
            (None, _) => "the ephemeris".into(),
        }
    }

    fn forces(&self) -> &[String] {
        if let Basis::Propagation(model) = &self.report.basis { &model.forces } else { &[] }
    }

    fn notes(&self) -> impl Iterator<Item = &String> {
        let others = self.other.iter().flat_map(|other| &other.warnings);
        self.trajectory.warnings.iter().chain(others).chain(&self.report.notes)
    }

    fn json(&self) -> Value {
        let (Self { trajectory, report, .. }, worst) = (self, self.worst());
        let [center, frame, scale] = understood(trajectory);
        let axis = |axis: usize| {
            let (max, rms) = report.max_and_rms(|residual| residual.position[axis]);
            json!({ "max_km": max / 1e3, "rms_km": rms / 1e3 })
        };
        let manoeuvres = report.manoeuvres.iter().map(|found| {
            json!({ "start": self.date(found.start), "end": self.date(found.end), "delta_v_m_s": found.delta_v })
        });
        json!({
            "file": trajectory.file, "format": trajectory.format.to_string(), "target": trajectory.target.to_string(),
            "center": center, "frame": frame, "time_scale": scale, "reference": self.reference(), "forces": self.forces(),
            "records": report.records, "compared": report.residuals.len(),
            "max_error_km": report.max_error() / 1e3, "rms_error_km": report.rms_error() / 1e3,
            "radial": axis(0), "along_track": axis(1), "cross_track": axis(2),
            "max_velocity_error_km_s": worst.speed.map(|_| report.max_and_rms(|r| r.speed.unwrap_or(0.0)).0 / 1e3),
            "worst": { "record": worst.index + 1, "line": worst.line, "time": self.date(worst.instant), "tdb_s": worst.instant.tdb_seconds() },
            "manoeuvres": Vec::from_iter(manoeuvres), "notes": Vec::from_iter(self.notes()), "diagnosis": self.diagnosis,
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self { trajectory, report, .. }, worst) = (self, self.worst());
        // Names come from the file, and must not steer the terminal.
        let mut line = |label: &str, text: &str| writeln!(f, "{label:12}{}", text.replace(char::is_control, " "));
        let [center, frame, scale] = understood(trajectory);
        let (first, last) = (&report.residuals[0], &report.residuals[report.residuals.len() - 1]);
        line("File", &format!("{} ({}, {} records)", trajectory.file, trajectory.format, report.records))?;
        line("Target", &trajectory.target.to_string())?;
        line("Centre", &center)?;
        line("Frame", &frame)?;
        line("Time scale", &scale)?;
        line("Against", &self.reference())?;
        for (index, force) in self.forces().iter().enumerate() {
            line(if index == 0 { "Forces" } else { "" }, force)?;
        }
        let (from, until) = (self.date(first.instant), self.date(last.instant));
        line("Compared", &format!("{} records, from {from} to {until}", report.residuals.len()))?;
        for found in report.manoeuvres.iter().take(MOST_MANOEUVRES_LISTED) {
            let (start, end) = (self.date(found.start), self.date(found.end));
            line("Manoeuvre", &format!("{:.3} m/s from {start}; the arc restarts at {end}", found.delta_v))?;
        }
        if let more @ 1.. = report.manoeuvres.len().saturating_sub(MOST_MANOEUVRES_LISTED) {
            line("", &format!("and {more} more, which --json lists"))?;
        }
        line("Error", &format!("{:>16}{:>16}", "maximum", "RMS"))?;
        let columns =
            |(max, rms): (f64, f64), unit: &str| format!("{:>16}{:>16}", length(max) + unit, length(rms) + unit);
        line(" position", &columns(report.max_and_rms(Residual::distance), ""))?;
        for (axis, name) in AXES.iter().enumerate() {
            line(&format!(" {name}"), &columns(report.max_and_rms(|residual| residual.position[axis]), ""))?;
        }
        if worst.speed.is_some() {
            line(" velocity", &columns(report.max_and_rms(|residual| residual.speed.unwrap_or(0.0)), "/s"))?;
        }
        line("Worst", &format!("{}, at {}", naming(worst), self.date(worst.instant)))?;
        self.notes().try_for_each(|note| line("Note", note))?;
        self.diagnosis.iter().try_for_each(|diagnosis| line("Diagnosis", diagnosis))
    }
}

impl Verdict {
    pub fn worst_index(&self) -> usize {
        let errors = self.findings.iter().map(|finding| finding.report.max_error()).enumerate();
        errors.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }

    fn worst(&self) -> &Finding {
        &self.findings[self.worst_index()]
    }

    pub fn passed(&self) -> bool {
        self.worst().report.max_error() <= self.tolerance
    }

    /// The worst object's finding, with the counts and the RMS of them all.
    pub fn json(&self) -> Value {
        let reports = || self.findings.iter().map(|finding| &finding.report);
        let compared: usize = reports().map(|report| report.residuals.len()).sum();
        let squares: f64 = reports().flat_map(|report| &report.residuals).map(|r| r.distance() * r.distance()).sum();
        let mut whole = self.worst().json();
        whole["records"] = reports().map(|report| report.records).sum::<usize>().into();
        whole["compared"] = compared.into();
        whole["rms_error_km"] = ((squares / compared as f64).sqrt() / 1e3).into();
        whole["tolerance_km"] = (self.tolerance / 1e3).into();
        whole["passed"] = self.passed().into();
        if self.findings.len() > 1 {
            whole["objects"] = self.findings.iter().map(Finding::json).collect();
        }
        whole
    }

    pub fn write_csv(&self, path: &Path) -> anyhow::Result<()> {
        let mut csv = csv::Writer::from_path(path)?;
        csv.write_record([
            "object",
            "record",
            "line",
            "tdb_s",
            "error_km",
            "radial_km",
            "along_track_km",
            "cross_track_km",
        ])?;
        for Finding { trajectory, report, .. } in &self.findings {
            let name = harmless_cell(&trajectory.target.name);
            for residual @ Residual { index, line, instant, position, .. } in &report.residuals {
                csv.serialize((
                    &name,
                    index + 1,
                    line,
                    instant.tdb_seconds(),
                    residual.distance() / 1e3,
                    position.map(|m| m / 1e3),
                ))?;
            }
        }
        Ok(csv.flush()?)
    }

    /// Of the worst object. The lines break where an arc restarts.
    pub fn plot(&self, path: &Path) -> anyhow::Result<()> {
        let finding @ Finding { trajectory, report, .. } = self.worst();
        let (start, end) = (report.residuals[0].instant, report.residuals[report.residuals.len() - 1].instant);
        let (time_unit, seconds) = if end.seconds_since(start) > 3.0 * DAY { ("Days", DAY) } else { ("Hours", 3600.0) };
        let (unit, metres) = if report.max_error() > 2e3 { ("km", 1e3) } else { ("m", 1.0) };
        let series = |name: &str, part: &dyn Fn(&Residual) -> f64| {
            let arcs = report.residuals.chunk_by(|a, b| b.index == a.index + 1 && a.instant < b.instant);
            let point =
                |residual: &Residual| (residual.instant.seconds_since(start) / seconds, part(residual) / metres);
            Series::new(name, arcs.flat_map(|arc| arc.iter().map(point).chain([(f64::NAN, f64::NAN)])))
        };
        let time = format!("{time_unit} from {}", finding.date(start));
        let components = AXES.iter().enumerate().map(|(axis, name)| series(name, &|residual| residual.position[axis]));
        let panels = [
            Panel::new(&time, format!("Position error ({unit})"), [series("", &Residual::distance)]),
            Panel::new(&time, format!("File less reference ({unit})"), components),
        ];
        let (max, rms) = (length(report.max_error()), length(report.rms_error()));
        line_chart(path, &format!("{}: maximum error {max}, RMS {rms}", trajectory.target), &panels)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let worst = self.worst();
        if self.findings.len() > 1 {
            writeln!(f, "{:36}{:>8}{:>16}{:>16}", "Object", "records", "maximum", "RMS")?;
            for Finding { trajectory, report, .. } in &self.findings {
                let (max, rms) = (length(report.max_error()), length(report.rms_error()));
                let name = trajectory.target.to_string().replace(char::is_control, " ");
                writeln!(f, "{name:36}{:>8}{max:>16}{rms:>16}", report.records)?;
            }
            writeln!(f, "\nThe worst of them; --object picks another.\n")?;
        }
        let (error, tolerance) = (length(worst.report.max_error()), length(self.tolerance));
        writeln!(f, "{worst}")?;
        if self.passed() {
            writeln!(f, "PASSED: the greatest error, {error}, is within {tolerance}")
        } else {
            writeln!(f, "FAILED: {} is out by {error}, which is more than {tolerance}", naming(worst.worst()))
        }
    }
}
