use crate::SparseMatrix;

/// Returns each row's strongly connected component, numbered from 0, by iterative Tarjan search.
pub fn strong_components(graph: &SparseMatrix) -> Vec<u32> {
    const UNSEEN: u32 = 0;
    const DONE: u32 = u32::MAX;
    // `low` holds the discovery number of the earliest open node that each node is known to reach.
    let mut low = vec![UNSEEN; graph.size()];
    let mut component = vec![0; graph.size()];
    let mut open = Vec::new();
    let mut path = Vec::new();
    let mut discovered = 0;
    let mut components = 0;
    for root in 0..graph.size() {
        let mut entering = (low[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                discovered += 1;
                low[node] = discovered;
                path.push((node, discovered, open.len(), graph.columns(node)));
                open.push(node);
            }
            let Some((node, number, first_open, edges)) = path.last_mut() else { break };
            // An edge to an unseen node stays in the list, to be reread when that node is done.
            let known =
                edges.iter().map(|&next| low[next as usize]).take_while(|&low| low != UNSEEN);
            let (taken, least) =
                known.fold((0, low[*node]), |(taken, least), low| (taken + 1, least.min(low)));
            low[*node] = least;
            *edges = &edges[taken..];

            entering = edges.first().map(|&next| next as usize);
            if entering.is_some() {
                continue;
            }
            if least == *number {
                for member in open.drain(*first_open..) {
                    low[member] = DONE;
                    component[member] = components;
                }
                components += 1;
            }
            path.pop();
        }
    }
    component
}
