//! `/api/patterns` and `/api/pattern`: the nodes of the network.

use moveweave_network::Node;
use moveweave_report::diagram::Diagram;
use moveweave_rules::GameStore;
use serde_json::{Value, json};

use crate::game::headers;
use crate::{NetworkViews, Query, Refusal};

const NEIGHBOURS: usize = 12;

impl NetworkViews {
    pub(crate) fn card(&self, node: Node) -> Value {
        let diagram = Diagram::of_node(self.network.definition.pattern, node);
        json!({ "node": node, "pattern": diagram.description, "count": self.network.counts[node as usize], "board": diagram.svg().into_string() })
    }

    pub(crate) fn commonest(&self, query: &Query) -> Result<Value, Refusal> {
        query.allow(&[])?;
        Ok(
            json!({ "patterns": self.network.commonest(40).into_iter().map(|node| self.card(node)).collect::<Vec<_>>() }),
        )
    }

    pub(crate) fn pattern(&self, store: &GameStore, query: &Query) -> Result<Value, Refusal> {
        query.allow(&["node"])?;
        let asked =
            query.text("node").ok_or_else(|| Refusal::bad("node: give an id or a pattern"))?;
        let node = self.network.catalogue().find(asked).map_err(Refusal::not_found)?;
        let counts: Vec<f64> = self.network.counts.iter().map(|&count| count as f64).collect();
        let standing = |values: &[f64]| json!({ "value": values[node as usize], "rank": 1 + values.iter().filter(|&&other| other > values[node as usize]).count() });
        let neighbours = |is_outgoing: bool| {
            let mut links: Vec<_> =
                self.graph.incoming(is_outgoing).row(self.graph.state(node)).collect();
            let total: f64 = links.iter().map(|link| link.1).sum();
            links.sort_by(|a, b| b.1.total_cmp(&a.1));
            let describe = |&(state, links): &(usize, f64)| json!({ "card": self.card(self.graph.nodes[state]), "links": links as u64, "share": links / total });
            links.iter().take(NEIGHBOURS).map(describe).collect::<Vec<_>>()
        };
        let communities = self.communities.iter().filter(|each| each.community.members.contains(&node)).take(4).map(|each| {
            let members: Vec<_> = each.community.members.iter().take(NEIGHBOURS).map(|&member| self.card(member)).collect();
            json!({ "community": each.number, "method": each.community.method, "label": each.label.to_string(), "size": each.community.members.len(), "members": members })
        });
        Ok(json!({
            "card": self.card(node),
            "ranks": {
                "frequency": standing(&counts), "pagerank": standing(&self.rankings.pagerank), "cheirank": standing(&self.rankings.cheirank),
                "hub": standing(&self.rankings.hub), "authority": standing(&self.rankings.authority),
            },
            "communities": communities.collect::<Vec<_>>(),
            "before": neighbours(false),
            "after": neighbours(true),
            "games": self.occurrences[node as usize].iter().map(|at| json!({ "game": headers(store, at.game), "move": at.index + 1 })).collect::<Vec<_>>(),
        }))
    }
}
