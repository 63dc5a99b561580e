//! Direct transfers between two bodies that orbit a third, over dates of departure and times of flight.

use crate::lambert::Lambert;
use crate::{BodyId, Ephemeris, EphemerisError, Instant, Rotation, Vector};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Route {
    pub from: BodyId,
    pub to: BodyId,
    pub center: BodyId,
    /// The centre's.
    pub mu: f64,
}

/// What one transfer costs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cost {
    /// The square of the excess speed at departure, in m²/s².
    pub c3: f64,
    pub arrival_speed: f64,
}

impl Route {
    /// For one departure, the cost of each time of flight, or `None` where no transfer is defined.
    ///
    /// Transfers make no whole turn. They run prograde about the ecliptic's pole if the centre is the
    /// Sun, and otherwise the way that the first body does.
    pub fn costs(
        &self,
        ephemeris: &Ephemeris,
        departure: Instant,
        times_of_flight: &[f64],
    ) -> Result<Vec<Option<Cost>>, EphemerisError> {
        let start = ephemeris.state(self.from, self.center, departure)?;
        let pole = match self.center {
            BodyId::SUN => Rotation::icrf_from_ecliptic() * Vector::Z,
            _ => start.position.cross(start.velocity),
        };
        let mut problems = Vec::with_capacity(times_of_flight.len());
        let mut targets = Vec::with_capacity(times_of_flight.len());
        for &seconds in times_of_flight {
            let end = ephemeris.state(self.to, self.center, departure.plus_seconds(seconds))?;
            problems.push(Lambert { pole, ..Lambert::new(self.mu, start.position, end.position, seconds) });
            targets.push(end.velocity);
        }
        let transfers = Lambert::solve_all(&problems).into_iter().zip(targets);
        let costs = transfers.map(|(transfer, target)| {
            let transfer = transfer.ok()?;
            Some(Cost {
                c3: (transfer.departure - start.velocity).norm_squared(),
                arrival_speed: (transfer.arrival - target).norm(),
            })
        });
        Ok(costs.collect())
    }
}
