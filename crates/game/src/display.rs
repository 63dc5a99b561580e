//! Finds out whether a window can be opened and drawn in. Bevy would panic if not.

use bevy::tasks::block_on;
use wgpu::{AdapterInfo, Backends, DeviceType, Instance, InstanceDescriptor};

const HEADLESS: &str = "To fly without a window: cargo run --release -- run orbit";

/// Keep the result while the game runs: an X server resets when its last client leaves.
pub fn check() -> Result<impl Sized, String> {
    let display = connect().and_then(|display| find_driver().map(|()| display));
    display.map_err(|cause| format!("{cause}\n{HEADLESS}"))
}

#[cfg(target_os = "linux")]
fn connect() -> Result<impl Sized, String> {
    let name = std::env::var("DISPLAY").ok().filter(|name| !name.is_empty());
    let name = name.ok_or("there is no display to open the game on (DISPLAY is not set)")?;
    x11rb::connect(Some(&name))
        .map_err(|error| format!("there is no display to open the game on (DISPLAY is {name}: {error})"))
}

#[cfg(not(target_os = "linux"))]
fn connect() -> Result<impl Sized, String> {
    Ok(())
}

fn find_driver() -> Result<(), String> {
    let instance = Instance::new(InstanceDescriptor::new_without_display_handle_from_env());
    let adapters = block_on(instance.enumerate_adapters(Backends::all()));
    let adapters: Vec<AdapterInfo> = adapters.iter().map(wgpu::Adapter::get_info).collect();
    let found = match adapters.first() {
        _ if !adapters.iter().all(crashes) => return Ok(()),
        Some(old) => format!("the only one is the software renderer of {}, which is too old", old.driver_info),
        None => "none was found".into(),
    };
    Err(format!("there is no usable graphics driver: the game needs Vulkan, Metal or DirectX 12, and {found}"))
}

/// Mesa 22's software Vulkan dies of a segmentation fault on Bevy's shaders.
fn crashes(adapter: &AdapterInfo) -> bool {
    let major = adapter.driver_info.strip_prefix("Mesa ").and_then(|version| version.split('.').next()?.parse().ok());
    adapter.device_type == DeviceType::Cpu && major.is_some_and(|major: u32| major <= 22)
}
