//! One tick of a rapier world, for craft that could touch each other or the ground.
//!
//! The world is built afresh from our own state on each such tick, so a save holds nothing of
//! rapier's and resumes exactly at any instant. Each body is given the force and torque that would
//! take it to where free flight did; one that touches nothing keeps that more accurate result.
//!
//! The ground is no mesh. Each corner that nears it gets a tiny ball, which meets only the terrain's
//! own tangent plane below it, so there are no seams to catch on and nothing to fall through.

pub use crate::collider::Solid;
use crate::collider::{pose, to_rapier};
use crate::surface::footholds;
use crate::world::{Frame, Motion};
use crate::{Collider, Rigid, Solver, TICK_SECONDS};
use nalgebra::{Quaternion, UnitQuaternion};
use rapier3d_f64::math::Matrix;
use rapier3d_f64::prelude::{
    ActiveHooks, ColliderBuilder, ContactManifold, IntegrationParameters, MassProperties, PairFilterContext,
    PhysicsHooks, PhysicsWorld, RigidBodyBuilder, SolverFlags,
};
use worldline_craft::Vehicle;
use worldline_orbit::{Fixed, Hull, Instant, Rotation, State};
use worldline_planet::Body;

pub(crate) const FRICTION: f64 = 0.8;
/// In metres.
const BALL: f64 = 0.01;

/// What a collider stands for. Its `user_data` is its place in a list of these.
#[derive(Clone, Copy)]
enum Role {
    Hull {
        member: usize,
    },
    /// Its plane comes next in the list.
    Ball {
        blow: Blow,
        member: usize,
    },
    Plane,
}

pub struct Member<'a> {
    pub vehicle: &'a Vehicle,
    pub collider: &'a Collider,
    pub start: Rigid,
    /// Where free flight took it, which [`step`] corrects.
    pub end: Rigid,
    /// False for a resting craft, which stands fixed.
    pub movable: bool,
    /// Added to by [`step`].
    pub touched: Touched,
}

/// All that bore on a craft in one tick.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Touched(pub Vec<Blow>);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blow {
    /// By index among the structure's parts.
    pub part: usize,
    /// With which it was heading into the other thing.
    pub speed: f64,
    /// The other member, by index, or `None` for the ground.
    pub against: Option<usize>,
}

impl Touched {
    pub fn anything(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn ground(&self) -> bool {
        self.0.iter().any(|blow| blow.against.is_none())
    }
}

struct Filter<'a> {
    roles: Vec<Role>,
    /// Pairs of members, by index, that pass through each other.
    ignored: &'a [(usize, usize)],
}

impl Filter<'_> {
    fn cast(&mut self, role: Role, collider: ColliderBuilder) -> ColliderBuilder {
        self.roles.push(role);
        let collider =
            collider.density(0.0).friction(FRICTION).restitution(0.0).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        collider.user_data(self.roles.len() as u128 - 1)
    }
}

impl PhysicsHooks for Filter<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2].map(|handle| context.colliders[handle].user_data as usize);
        let meets = match (self.roles[a.min(b)], self.roles[a.max(b)]) {
            (Role::Hull { member: one }, Role::Hull { member: other }) => !self.ignored.contains(&(one, other)),
            (Role::Ball { .. }, Role::Plane) => a.abs_diff(b) == 1,
            _ => false,
        };
        meets.then_some(SolverFlags::default())
    }
}

/// Steps the members from `start` through one tick. The world's origin is the first member: it is
/// fixed to the ground there if `on_ground`, and otherwise follows in position and velocity.
pub fn step(
    body: &Body,
    start: Instant,
    solver: Solver,
    on_ground: bool,
    members: &mut [Member],
    ignored: &[(usize, usize)],
) {
    let (lead, orientation) = (members[0].start.state, body.spin.at(start));
    let origin = orientation.to_fixed(lead).position;
    let [before, after] =
        if on_ground { Frame::on_ground(body, start, &orientation, origin) } else { Frame::drifting(lead) };
    let motions: Vec<Motion> = members.iter().map(|member| before.enter(&member.start)).collect();
    let travel = |(member, motion): (&Member, &Motion)| {
        0.02 + 2.0 * TICK_SECONDS * (motion.state.velocity.norm() + motion.spin.norm() * member.vehicle.reach())
    };

    let near_ground = |(member, motion): (&Member, &Motion)| match on_ground && member.movable {
        true => footholds(body, &orientation, &member.start, member.vehicle, travel((member, motion))),
        false => Vec::new(),
    };
    let footholds: Vec<_> = members.iter().zip(&motions).map(near_ground).collect();
    if members.len() == 1 && footholds[0].is_empty() {
        return;
    }

    let (mut world, mut filter, mut handles) = (PhysicsWorld::new(), Filter { roles: Vec::new(), ignored }, Vec::new());
    world.gravity = [0.0; 3].into();
    world.integration_parameters = parameters(solver, members.iter().zip(&motions).map(travel).fold(0.0, f64::max));
    for (index, (member, motion)) in members.iter().zip(&motions).enumerate() {
        let (handle, mass) = (world.insert_body(rigid_body(member, motion)), member.vehicle.mass());
        handles.push(handle);
        // Gravity, thrust, air and the frame's own forces, all in one.
        let free = after.enter(&member.end);
        let spin_up = motion.attitude.inverse() * (free.spin - motion.spin) / TICK_SECONDS;
        world.bodies[handle]
            .add_force(to_rapier((free.state - motion.state).velocity * (mass.mass / TICK_SECONDS)), true);
        world.bodies[handle].add_torque(to_rapier(motion.attitude * mass.angular_momentum(spin_up)), true);

        if members.len() > 1 {
            let hull = ColliderBuilder::new(member.collider.shape(member.vehicle).clone())
                .translation(to_rapier(-mass.centre));
            world.insert_collider(filter.cast(Role::Hull { member: index }, hull), Some(handle));
        }
        for foothold in &footholds[index] {
            let corner = motion.state.velocity + motion.spin.cross(motion.attitude * foothold.arm);
            let blow = Blow { part: foothold.part, speed: -corner.0.dot(&foothold.normal.0), against: None };
            // The plane is the top of a small block, lowered by the ball's radius so that it is the corner itself that stops.
            let ball = ColliderBuilder::ball(BALL).translation(to_rapier(foothold.arm));
            let half = travel((member, motion)) + 2.0 * foothold.clearance.abs() + 0.05;
            let axes = Rotation::<Fixed, Hull>::from_x_and_z(foothold.normal, foothold.normal.any_normal());
            let block = pose(foothold.ground - origin - foothold.normal * (BALL + half), axes.0);
            let plane = ColliderBuilder::cuboid(half, half, half).position(block);
            world.insert_collider(filter.cast(Role::Ball { member: index, blow }, ball), Some(handle));
            world.insert_collider(filter.cast(Role::Plane, plane), None);
        }
    }

    world.step_with_events(&filter, &());

    let mut pushed = vec![false; members.len()];
    for pair in world.contact_pairs().filter(|pair| pair.total_impulse_magnitude() > 0.0) {
        let mut strike = |member: usize, mut blow: Blow| {
            if blow.against.is_some() {
                blow.part = members[member].collider.part_at(members[member].vehicle, blow.part as u32);
            }
            members[member].touched.0.push(blow);
            pushed[member] = members[member].movable;
        };
        match [pair.collider1, pair.collider2]
            .map(|collider| filter.roles[world.colliders[collider].user_data as usize])
        {
            [Role::Ball { member, blow }, _] | [_, Role::Ball { member, blow }] => strike(member, blow),
            [Role::Hull { member: one }, Role::Hull { member: other }] => {
                let closing = (motions[one].state - motions[other].state).velocity;
                let along = |manifold: &ContactManifold| closing.dot(manifold.data.normal.to_array().into());
                let speed = pair.solver_manifolds().iter().map(along).fold(0.0, f64::max);
                // The solver merges the parts' manifolds, so the parts that met are taken to be the nearest two.
                let gap =
                    |manifold: &&ContactManifold| manifold.find_deepest_contact().map_or(f64::MAX, |point| point.dist);
                if let Some(nearest) = pair.manifolds().iter().min_by(|a, b| gap(a).total_cmp(&gap(b))) {
                    strike(one, Blow { part: nearest.subshape1 as usize, speed, against: Some(other) });
                    strike(other, Blow { part: nearest.subshape2 as usize, speed, against: Some(one) });
                }
            }
            _ => {}
        }
    }
    for ((member, handle), _) in members.iter_mut().zip(handles).zip(pushed).filter(|(_, pushed)| *pushed) {
        let solved = &world.bodies[handle];
        let turn = UnitQuaternion::new_normalize(Quaternion::from(solved.position().rotation.to_array()));
        let [position, velocity, spin] =
            [solved.position().translation, solved.linvel(), solved.angvel()].map(|v| v.to_array().into());
        member.end = after.leave(&Motion { state: State { position, velocity }, attitude: turn.into(), spin });
    }
}

/// `travel` is the farthest that any point could move in the tick.
fn parameters(solver: Solver, travel: f64) -> IntegrationParameters {
    IntegrationParameters {
        dt: TICK_SECONDS,
        // With nothing carried over from the last tick to start from, the solver needs more passes.
        num_solver_iterations: 4,
        num_internal_pgs_iterations: solver.passes(),
        num_internal_stabilization_iterations: solver.passes(),
        friction_in_bias_pass: true,
        normalized_max_linear_velocity: f64::MAX,
        normalized_prediction_distance: travel,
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
