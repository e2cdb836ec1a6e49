use std::collections::BTreeSet;
use std::io::{self, Write};

use moveweave_network::Network;

use crate::output::{FileKind, head};

pub const FILE: FileKind =
    FileKind { name: "graph", is_one: |path| head(path, HEAD.len()) == HEAD.as_bytes() };

const HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="count" for="node" attr.name="count" attr.type="long"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="directed">"#;

/// The links that occur at least `min_links` times, and their nodes. No pattern's text needs escaping.
pub fn write(out: &mut dyn Write, network: &Network, min_links: u64) -> io::Result<()> {
    let links = || network.links.iter().filter(|link| link.2 >= min_links);
    writeln!(out, "{HEAD}")?;
    for node in links().flat_map(|(source, target, _)| [source, target]).collect::<BTreeSet<_>>() {
        let (label, count) = (network.catalogue().text(node), network.counts[node as usize]);
        writeln!(
            out,
            r#"<node id="{node}"><data key="label">{label}</data><data key="count">{count}</data></node>"#
        )?;
    }
    for (source, target, count) in links() {
        writeln!(
            out,
            r#"<edge source="{source}" target="{target}"><data key="weight">{count}</data></edge>"#
        )?;
    }
    writeln!(out, "</graph>\n</graphml>")
}
