//! The one material that every model is made of. Each vertex says what its surface is, and each mesh's tag
//! says how hot it is and how it is tinted, so that parts share the material and are drawn together.

use super::install_shader;
use bevy::asset::uuid_handle;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

const SHADER: Handle<Shader> = uuid_handle!("0b6f5c1e-93a4-4d27-8c55-71e2d9a4f3b8");
const GHOST_OPACITY: f32 = 0.45;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct Skin {
    /// In the first of the four.
    #[uniform(0)]
    opacity: Vec4,
}

#[derive(Resource)]
pub struct Skins {
    pub solid: Handle<Skin>,
    ghostly: Handle<Skin>,
}

/// On a model or on one of its parts. A part's own wins, unless it is plain.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tint {
    #[default]
    Plain,
    Hovered,
    Selected,
    /// This and the next are see-through.
    Ghost,
    Refused,
}

/// What makes a part glow, as `skin.wgsl` unpacks it.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
pub struct Heat(u32);

pub fn plugin(app: &mut App) {
    install_shader(app, &SHADER, "skin.wgsl", include_str!("skin.wgsl"));
    app.add_plugins(MaterialPlugin::<Skin>::default());
    let mut skins = app.world_mut().resource_mut::<Assets<Skin>>();
    let [solid, ghostly] = [1.0, GHOST_OPACITY].map(|opacity| skins.add(Skin { opacity: Vec4::splat(opacity) }));
    app.insert_resource(Skins { solid, ghostly }).add_systems(PostUpdate, dress.before(bevy::asset::AssetEventSystems));
}

impl Material for Skin {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.opacity.x < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque }
    }
}

impl Heat {
    /// Below this many kelvin nothing shows.
    const DULL_RED: f32 = 700.0;

    /// `burn` is its engine's setting, and `windward` is the way that it moves through the air, in the world's axes.
    pub fn new(kelvin: f32, burn: f32, windward: Vec3) -> Self {
        let steps = |share: f32, most: f32| (share.clamp(0.0, 1.0) * most).round() as u32;
        let glow = steps((kelvin - Self::DULL_RED) / 1275.0, 255.0);
        let [x, y, z] = windward.to_array().map(|along| if glow > 0 { steps(0.5 + 0.5 * along, 63.0) } else { 0 });
        Self(glow << 2 | steps(burn, 15.0) << 10 | x << 14 | y << 20 | z << 26)
    }
}

type Part<'a> = (Ref<'a, Tint>, Ref<'a, Heat>, &'a ChildOf, &'a Children);

fn dress(
    skins: Res<Skins>,
    parts: Query<Part>,
    wholes: Query<Ref<Tint>>,
    mut pieces: Query<(&mut MeshTag, &mut MeshMaterial3d<Skin>)>,
) {
    for (own, heat, whole, children) in &parts {
        let Ok(whole) = wholes.get(whole.parent()) else { continue };
        if !(own.is_changed() || heat.is_changed() || whole.is_changed()) {
            continue;
        }
        let (colour, skin) = match if *own == Tint::Plain { *whole } else { *own } {
            Tint::Plain => (0, &skins.solid),
            Tint::Hovered => (1, &skins.solid),
            Tint::Selected => (2, &skins.solid),
            Tint::Ghost => (1, &skins.ghostly),
            Tint::Refused => (3, &skins.ghostly),
        };
        let mut pieces = pieces.iter_many_mut(children);
        while let Some((mut tag, mut material)) = pieces.fetch_next() {
            tag.set_if_neq(MeshTag(heat.0 | colour));
            if material.0 != *skin {
                material.0 = skin.clone();
            }
        }
    }
}
