//! What a descent is asked for, and the ground that it comes down on.

use super::Descent;
use crate::Sense;
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::task::Task;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;
use std::fmt;
use worldline_orbit::time::DAY;
use worldline_orbit::{Fixed, Instant, Vector};
use worldline_planet::{Body, Place};

/// `land` if `POWERED`, and otherwise `enter`. With no place, it comes down wherever that costs least.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Land<const POWERED: bool> {
    pub latitude: Option<f64>,
    pub longitude: Option<f64>,
    pub site: Option<String>,
    pub within: Option<f64>,
}

/// A point of the surface, in the body's own axes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub position: Vector<Fixed>,
    /// Above the ellipsoid.
    pub altitude: f64,
}

pub(crate) fn within(slot: &mut Option<f64>) -> Field<'_> {
    Field::new("within", Kind::Time, slot, "The longest to wait in orbit for a near pass; else 30 days.").positive()
}

pub(crate) fn latest(within: Option<f64>, sense: &Sense) -> Instant {
    sense.situation.now.plus_seconds(within.unwrap_or(30.0 * DAY))
}

impl<const POWERED: bool> Verb for Land<POWERED> {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::latitude(&mut self.latitude, "Of the place to come down; else anywhere."),
            Field::new("longitude", Kind::Angle, &mut self.longitude, "East, with `latitude`.")
                .within(-TAU..=TAU, "lie from −360 deg to 360 deg"),
            Field::new("site", Kind::Site, &mut self.site, "Or a site to come down on."),
            within(&mut self.within),
        ]
    }

    fn check(&self) -> Result<(), String> {
        match (self.latitude, self.longitude, &self.site) {
            (Some(_), Some(_), None) | (None, None, _) => Ok(()),
            _ => Err("a place is either `latitude` and `longitude` together, or `site`".into()),
        }
    }

    fn begin(&self, _: Instant, sense: &Sense) -> Result<Task, String> {
        let body = sense.situation.body;
        let place = match &self.site {
            Some(name) => Some(super::site_here(name, sense)?.place),
            None => self.place(),
        };
        Descent::new(place.map(|place| Spot::facing(body, place.up())), POWERED, latest(self.within, sense), sense)
            .map(Task::from)
    }
}

impl<const POWERED: bool> Land<POWERED> {
    fn place(&self) -> Option<Place> {
        Some(Place { latitude: self.latitude?, longitude: self.longitude?, altitude: 0.0 })
    }
}

impl<const POWERED: bool> fmt::Display for Land<POWERED> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if POWERED { "land" } else { "enter" })?;
        let at = if POWERED { "at" } else { "for" };
        match (&self.site, self.place()) {
            (Some(site), _) => write!(f, " {at} {site}"),
            (None, Some(place)) => write!(f, " {at} {place}"),
            (None, None) => Ok(()),
        }
    }
}

impl Spot {
    /// Where the ellipsoid's normal is `up`.
    fn facing(body: &Body, up: Vector<Fixed>) -> Self {
        let ([x, y, z], altitude) = (up.to_array(), body.terrain.at(up).surface());
        let place = Place { latitude: libm::atan2(z, libm::hypot(x, y)), longitude: libm::atan2(y, x), altitude };
        Self { position: body.shape.position(place), altitude }
    }

    pub fn below(body: &Body, position: Vector<Fixed>) -> Self {
        Self::facing(body, body.shape.altitude_and_up(position).1)
    }

    pub fn at(&self, body: &Body, time: Instant) -> Vector {
        body.spin.at(time).inertial_from_fixed * self.position
    }

    /// Over the ground.
    pub fn distance_to(&self, body: &Body, position: Vector<Fixed>) -> f64 {
        self.position.angle_to(Self::below(body, position).position) * self.position.norm()
    }

    /// The best place for feet that stand `stance` from the middle, within `search` metres: level, even, and near.
    pub fn levellest(self, body: &Body, stance: f64, search: f64) -> Self {
        let up = body.shape.altitude_and_up(self.position).1;
        let (x, y) = (up.any_normal(), up.cross(up.any_normal()));
        // Points spread evenly over the disc, as a sunflower's seeds are.
        let candidate = |index: u32| {
            let ((sine, cosine), share) = (libm::sincos(2.4 * f64::from(index)), (f64::from(index) / 100.0).sqrt());
            let spot = Self::below(body, self.position + (x * cosine + y * sine) * (search * share));
            let rise =
                |way: Vector<Fixed>| (Self::below(body, spot.position + way * stance).altitude - spot.altitude).abs();
            let worst =
                [x, y, -x, -y].into_iter().flat_map(|way| [rise(way), 0.5 * rise(way * 2.0)]).fold(0.0, f64::max);
            ((worst / stance).max(0.05) + 0.05 * share, spot)
        };
        (0..100).map(candidate).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(self, |(_, spot)| spot)
    }
}
