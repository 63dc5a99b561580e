//! The parts and vehicles of a save of format 1, as JSON, in today's layout.

use serde_json::{Value, json};
use std::collections::BTreeMap;
use worldline_orbit::{Hull, Rotation, Vector};

/// `None` if the file is not laid out as format 1 was.
pub(crate) fn upgrade(file: &mut Value) -> Option<()> {
    for parts in file.get_mut("structures")?.as_object_mut()?.values_mut() {
        upgrade_parts(parts.as_array_mut()?)?;
    }
    for state in ["origin", "state"] {
        for craft in file.get_mut(state)?.get_mut("craft")?.as_array_mut()? {
            let mut stores = craft.get_mut("vehicle")?.take();
            craft["vehicle"] = json!({ "structure": stores.as_object_mut()?.remove("structure")?, "stores": stores });
        }
    }
    Some(())
}

/// A part could only roll, and only a decoupler knew which way it would leave its parent.
fn upgrade_parts(parts: &mut [Value]) -> Option<()> {
    let vector = |value: &Value| serde_json::from_value::<Vector<Hull>>(value.clone()).ok();
    let place = |part: &Value| Some((part["number"].as_u64()?, vector(&part["position"])?));
    let places: BTreeMap<_, _> = parts.iter().map(place).collect::<Option<_>>()?;
    let mut entries = BTreeMap::new();
    for part in parts {
        let ((number, position), id) = (place(part)?, part["id"].as_str()?);
        let name = id.rsplit_once('.').map_or(id, |(name, _)| name).to_owned();
        let alike = ["kind", "shape", "stage"].map(|key| part[key].to_string());
        let push = vector(&part["decoupler"]["push"]);
        let from_parent = part["parent"].as_u64().and_then(|parent| Some(position - *places.get(&parent)?));

        part["entry"] = json!(*entries.entry((name, alike)).or_insert(number));
        part["turn"] = json!(Rotation::<Hull, Hull>::by(Vector::X * part["roll"].as_f64()?));
        part["outward"] = json!(push.or(from_parent).and_then(Vector::direction).unwrap_or(Vector::X));
        part["decoupler"] = json!(push.map(|push| json!({ "speed": push.norm() })));
        part["cover"] = json!(part["shape"]["lathe"]["shell"] == "half");
    }
    Some(())
}
