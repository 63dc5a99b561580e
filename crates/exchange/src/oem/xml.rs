//! The OEM's XML form.

use super::{Block, NO_COVARIANCE_EPOCH, trajectories};
use crate::Trajectory;
use crate::read::number;
use roxmltree::{Document, Node};
use worldline_input::Problem;
use worldline_planet::System;

const COMPONENTS: [(&str, &str); 6] =
    [("X", "km"), ("Y", "km"), ("Z", "km"), ("X_DOT", "km/s"), ("Y_DOT", "km/s"), ("Z_DOT", "km/s")];

pub fn read(file: &str, text: &str, system: &System) -> Result<Vec<Trajectory>, Problem> {
    let document = Document::parse(text)
        .map_err(|error| Problem::on_line(file, error.pos().row as usize, format!("this is not valid XML: {error}")))?;
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line = |node: Node| 1 + line_ends.partition_point(|end| *end < node.range().start);
    let refuse = |node: Node, cause: String| Problem::on_line(file, line(node), cause);

    let messages = document.descendants().filter(|node| node.tag_name().name() == "oem");
    let segments =
        messages.flat_map(|message| message.descendants()).filter(|node| node.tag_name().name() == "segment");
    let mut blocks = Vec::new();
    for segment in segments {
        let mut block = Block { line: line(segment), ..Block::default() };
        for node in segment.children().flat_map(|part| part.children()).filter(Node::is_element) {
            let child = |name: &str| node.children().find(|child| child.tag_name().name() == name);
            match node.tag_name().name() {
                "COMMENT" => block.comments.push(content(node)),
                "covarianceMatrix" if child("EPOCH").is_none() => return Err(refuse(node, NO_COVARIANCE_EPOCH.into())),
                "stateVector" => {
                    let need =
                        |name: &str| child(name).ok_or_else(|| refuse(node, format!("this state has no {name}")));
                    let mut km = [0.0; 6];
                    for (value, (name, unit)) in km.iter_mut().zip(COMPONENTS) {
                        let component = need(name)?;
                        if component.attribute("units").is_some_and(|given| !given.eq_ignore_ascii_case(unit)) {
                            return Err(refuse(component, format!("an OEM gives {name} in {unit}")));
                        }
                        *value = number(content(component)).map_err(|cause| refuse(component, cause))?;
                    }
                    block.rows.push((line(node), content(need("EPOCH")?), km));
                }
                key => block.metadata.push((line(node), key, content(node))),
            }
        }
        blocks.push(block);
    }
    trajectories(file, &blocks, system)
}

fn content<'a>(node: Node<'a, '_>) -> &'a str {
    node.text().unwrap_or_default().trim()
}
