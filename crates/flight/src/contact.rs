//! One tick of a rapier world, for craft that could touch each other or the ground.
//!
//! The world is built afresh from our own state on each such tick, so a save holds nothing of
//! rapier's and resumes exactly at any instant. Each body is given the force and torque that would
//! take it to where free flight did; one that touches nothing keeps that more accurate result.

pub use crate::collider::Solid;
use crate::collider::{pose, to_rapier};
use crate::patch::{Anchor, Extent, Patch, World};
use crate::{Collider, Rigid, TICK, TICK_SECONDS};
use nalgebra::{Quaternion, UnitQuaternion};
use rapier3d_f64::math::Matrix;
use rapier3d_f64::prelude::{
    ActiveHooks, ColliderBuilder, IntegrationParameters, MassProperties, PairFilterContext, PhysicsHooks, PhysicsWorld,
    RigidBodyBuilder, SolverFlags,
};
use worldline_craft::Vehicle;
use worldline_orbit::{Hull, Inertial, Instant, Rotation, State, Vector};
use worldline_planet::Body;

const FRICTION: f64 = 0.8;
const GROUND: u128 = u128::MAX;

pub struct Member<'a> {
    pub vehicle: &'a Vehicle,
    pub collider: &'a mut Collider,
    pub start: Rigid,
    /// Where free flight took it, which [`step`] corrects.
    pub end: Rigid,
    /// False for a resting craft, which stands fixed.
    pub movable: bool,
    /// Set by [`step`].
    pub touched: Touched,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Touched {
    pub ground: bool,
    pub craft: bool,
}

/// A world's origin and axes at one instant.
struct Frame {
    origin: State,
    inertial_from_world: Rotation<Inertial, World>,
    spin: Vector,
}

/// A body's motion within a world.
struct Motion {
    state: State<World>,
    attitude: Rotation<World, Hull>,
    spin: Vector<World>,
}

impl Frame {
    fn on_ground(body: &Body, anchor: Anchor, instant: Instant) -> Self {
        let orientation = body.spin.at(instant);
        Self {
            origin: orientation.to_inertial(State { position: anchor.origin, velocity: Vector::ZERO }),
            inertial_from_world: orientation.inertial_from_fixed * anchor.fixed_from_world,
            spin: orientation.angular_velocity,
        }
    }

    fn drifting(State { position, velocity }: State, seconds: f64) -> Self {
        Self {
            origin: State { position: position + velocity * seconds, velocity },
            inertial_from_world: Rotation::identity(),
            spin: Vector::ZERO,
        }
    }

    fn enter(&self, rigid: &Rigid) -> Motion {
        let (turn, State { position, velocity }) = (self.inertial_from_world.inverse(), rigid.state - self.origin);
        Motion {
            state: State { position: turn * position, velocity: turn * (velocity - self.spin.cross(position)) },
            attitude: turn * rigid.attitude,
            spin: turn * (rigid.attitude * rigid.spin - self.spin),
        }
    }

    fn leave(&self, motion: &Motion) -> Rigid {
        let turn = self.inertial_from_world;
        let (position, attitude) = (turn * motion.state.position, turn * motion.attitude);
        let state =
            self.origin + State { position, velocity: turn * motion.state.velocity + self.spin.cross(position) };
        Rigid { state, attitude, spin: attitude.inverse() * (turn * motion.spin + self.spin) }
    }
}

/// Pairs of members, by index, that pass through each other.
struct Ignored<'a>(&'a [(usize, usize)]);

impl PhysicsHooks for Ignored<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2].map(|handle| context.colliders[handle].user_data as usize);
        (!self.0.contains(&(a.min(b), a.max(b)))).then_some(SolverFlags::default())
    }
}

/// Steps the members from `start` through one tick. The world is fixed to the ground if
/// `on_ground`; otherwise its origin follows the first member in position and velocity.
pub fn step(body: &Body, start: Instant, on_ground: bool, members: &mut [Member], ignored: &[(usize, usize)]) {
    let lead = members[0].start.state;
    let anchor = on_ground.then(|| Anchor::near(body, body.spin.at(start).to_fixed(lead).position));
    let (before, after) = match anchor {
        Some(anchor) => (Frame::on_ground(body, anchor, start), Frame::on_ground(body, anchor, start + TICK)),
        None => (Frame::drifting(lead, 0.0), Frame::drifting(lead, TICK_SECONDS)),
    };
    let motions: Vec<Motion> = members.iter().map(|member| before.enter(&member.start)).collect();
    let speed = |(member, motion): (&Member, &Motion)| {
        motion.state.velocity.norm() + motion.spin.norm() * member.vehicle.reach()
    };
    let fastest = members.iter().zip(&motions).map(speed).fold(0.0, f64::max);

    let mut world = PhysicsWorld::new();
    world.gravity = [0.0; 3].into();
    world.integration_parameters = parameters(fastest);
    let insert = |(index, (member, motion)): (usize, (&Member, &Motion))| {
        let collider = ColliderBuilder::new(member.collider.shape(member.vehicle).clone())
            .translation(to_rapier(-member.vehicle.mass().centre))
            .density(0.0)
            .friction(FRICTION)
            .restitution(0.0)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
            .user_data(index as u128);
        let (handle, _) = world.insert(rigid_body(member, motion), collider);
        // Gravity, thrust, air and the frame's own forces, all in one.
        let (mass, free) = (member.vehicle.mass(), after.enter(&member.end));
        let spin_up = motion.attitude.inverse() * (free.spin - motion.spin) / TICK_SECONDS;
        world.bodies[handle]
            .add_force(to_rapier((free.state - motion.state).velocity * (mass.mass / TICK_SECONDS)), true);
        world.bodies[handle].add_torque(to_rapier(motion.attitude * mass.angular_momentum(spin_up)), true);
        handle
    };
    let handles: Vec<_> = members.iter().zip(&motions).enumerate().map(insert).collect();
    if let Some(anchor) = anchor {
        let patch = Patch::of(body, footprint(anchor, members, &motions), members[0].collider.ground.take());
        let ground = ColliderBuilder::new(patch.shape.clone()).position(patch.pose).friction(FRICTION).restitution(0.0);
        world.insert_collider(ground.user_data(GROUND), None);
        members[0].collider.ground = Some(patch);
    }

    world.step_with_events(&Ignored(ignored), &());

    for pair in world.contact_pairs().filter(|pair| pair.total_impulse_magnitude() > 0.0) {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| world.colliders[handle].user_data);
        for (one, other) in [(a, b), (b, a)].into_iter().filter(|(one, _)| *one != GROUND) {
            let touched = &mut members[one as usize].touched;
            *if other == GROUND { &mut touched.ground } else { &mut touched.craft } = true;
        }
    }
    for (member, handle) in
        members.iter_mut().zip(handles).filter(|(member, _)| member.movable && member.touched != Touched::default())
    {
        let solved = &world.bodies[handle];
        let turn = UnitQuaternion::new_normalize(Quaternion::from(solved.position().rotation.to_array()));
        let [position, velocity, spin] =
            [solved.position().translation, solved.linvel(), solved.angvel()].map(|v| v.to_array().into());
        member.end = after.leave(&Motion { state: State { position, velocity }, attitude: turn.into(), spin });
    }
}

fn parameters(fastest: f64) -> IntegrationParameters {
    IntegrationParameters {
        dt: TICK_SECONDS,
        // With nothing carried over from the last tick to start from, the solver needs more passes.
        num_solver_iterations: 8,
        num_internal_pgs_iterations: 4,
        normalized_max_linear_velocity: f64::MAX,
        normalized_prediction_distance: 0.02 + 2.0 * fastest * TICK_SECONDS,
        normalized_allowed_linear_error: 0.005,
        // Pushing an overlap apart adds energy, so it is done gently.
        normalized_max_corrective_velocity: 0.1,
        max_ccd_substeps: 0,
        contact_recycling: false,
        ..IntegrationParameters::default()
    }
}

fn rigid_body(member: &Member, motion: &Motion) -> RigidBodyBuilder {
    let pose = pose(motion.state.position, motion.attitude.0);
    if !member.movable {
        return RigidBodyBuilder::fixed().pose(pose);
    }
    let mass = member.vehicle.mass();
    let inertia = Matrix::from_cols_slice(mass.inertia.as_slice());
    RigidBodyBuilder::dynamic()
        .pose(pose)
        .linvel(to_rapier(motion.state.velocity))
        .angvel(to_rapier(motion.spin))
        .additional_mass_properties(MassProperties::with_inertia_matrix([0.0; 3].into(), mass.mass, inertia))
        .gyroscopic_forces_enabled(false)
        .allow_fast_rotation(true)
        .can_sleep(false)
}

/// The ground that the movable members stand over.
fn footprint(anchor: Anchor, members: &[Member], motions: &[Motion]) -> Extent {
    let (mut low, mut high, mut smallest) = (motions[0].state.position, motions[0].state.position, f64::INFINITY);
    for (member, motion) in members.iter().zip(motions).filter(|(member, _)| member.movable) {
        let reach = |sign: f64| {
            let along = |axis: Vector<World>| {
                sign * (1.0 + member.vehicle.reach_along(motion.attitude.inverse() * axis * sign))
            };
            motion.state.position + [Vector::X, Vector::Y, Vector::Z].map(along).into()
        };
        (low, high) = (low.0.inf(&reach(-1.0).0).into(), high.0.sup(&reach(1.0).0).into());
        smallest = smallest.min(member.vehicle.reach());
    }
    Extent::covering(anchor, [low, high], smallest)
}
