//! Bringing a save of an earlier format up to date, as JSON, before it is read.

use serde_json::{Value, json};

/// From format 1 to format 2. `None` if the file is not laid out as format 1 was.
pub(crate) fn upgrade(file: &mut Value) -> Option<()> {
    crate::migrate_parts::upgrade(file)?;
    add_branches(file)
}

/// Format 1 had one line of history, whose only checkpoint was the state at the start.
fn add_branches(file: &mut Value) -> Option<()> {
    let mut origin = file.as_object_mut()?.remove("origin")?;
    let craft = std::mem::take(origin.get_mut("craft")?.as_array_mut()?);
    let old = file.get_mut("history")?.take();
    let (orders, events) = (old["orders"].as_array()?, old["events"].as_array()?);
    let opening = events.iter().take_while(|event| event["time"].as_i64() <= origin["now"].as_i64()).count();
    file["history"] = json!({
        "end": old["end"],
        "pads": old["pads"],
        "names": [],
        "current": 0,
        "cursor": { "orders": orders.len(), "events": events.len() },
        "branches": [{
            "name": "main",
            "reflown": false,
            "orders": { "own": orders },
            "events": { "own": events },
            "checkpoints": [0],
        }],
        "checkpoints": [{
            "rest": origin,
            "craft": (0..craft.len()).collect::<Vec<_>>(),
            "launches": [],
            "cursor": { "events": opening },
            "foreign": false,
        }],
        "craft": craft,
        "launches": [],
    });
    Some(())
}
