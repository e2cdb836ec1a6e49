//! `/api/patterns` and `/api/pattern`: the nodes of the network.

use moveweave_network::communities::Occurrence;
use moveweave_network::{Definition, Node, Trace};
use moveweave_progress::{Cancelled, Progress};
use moveweave_report::diagram::Diagram;
use moveweave_report::sections::network::commonest;
use moveweave_rules::GameStore;
use serde_json::{Value, json};

use crate::game::headers;
use crate::{NetworkViews, Query, Refusal};

const GAMES_A_NODE: usize = 10;
const NEIGHBOURS: usize = 12;

/// For each node, its first occurrence in each of the last few games that have it.
pub fn occurrences(
    definition: &Definition,
    store: &GameStore,
    progress: &Progress,
) -> Result<Vec<Vec<Occurrence>>, Cancelled> {
    let (mut found, mut trace) =
        (vec![Vec::<Occurrence>::new(); definition.pattern.catalogue().size()], Trace::default());
    for game in store.all().into_iter().rev() {
        progress.check()?;
        trace.follow_stored(definition, store, game);
        for (&index, node) in trace.counted.iter().zip(trace.counted_nodes()) {
            let known = &mut found[node as usize];
            if known.len() < GAMES_A_NODE && known.last().is_none_or(|last| last.game != game) {
                known.push(Occurrence { game, index });
            }
        }
    }
    Ok(found)
}

impl NetworkViews {
    pub(crate) fn card(&self, node: Node) -> Value {
        let diagram = Diagram::of_node(self.network.definition.pattern, node);
        json!({ "node": node, "pattern": diagram.description, "count": self.network.counts[node as usize], "board": diagram.svg().into_string() })
    }

    pub(crate) fn commonest(&self, query: &Query) -> Result<Value, Refusal> {
        query.allow(&[])?;
        Ok(
            json!({ "patterns": commonest(&self.network, 40).into_iter().map(|node| self.card(node)).collect::<Vec<_>>() }),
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
            json!({ "community": each.number, "method": each.community.method, "label": each.label, "size": each.community.members.len(), "members": members })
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
