use crate::Node;

/// How often each node links to each other one, sorted by source and then target.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Links {
    starts: Vec<usize>,
    targets: Vec<Node>,
    counts: Vec<u64>,
}

impl Links {
    pub fn empty(nodes: usize) -> Self {
        Self { starts: vec![0; nodes + 1], targets: Vec::new(), counts: Vec::new() }
    }

    /// Counts pairs by partitioning them: two passes of a radix sort, with no hashing.
    pub fn from_pairs(nodes: usize, pairs: &[(Node, Node)]) -> Self {
        let (target_starts, sources) =
            partition(nodes, pairs.iter().map(|&(source, target)| (target, source)));
        let by_target = (0..).zip(target_starts.windows(2)).flat_map(|(target, range)| {
            sources[range[0] as usize..range[1] as usize]
                .iter()
                .map(move |&source| (source, target))
        });
        let (source_starts, targets) = partition(nodes, by_target);
        let mut links = Self { starts: vec![0], targets: Vec::new(), counts: Vec::new() };
        for range in source_starts.windows(2) {
            for run in targets[range[0] as usize..range[1] as usize].chunk_by(|a, b| a == b) {
                links.push(run[0], run.len() as u64);
            }
            links.starts.push(links.targets.len());
        }
        links
    }

    /// Takes links in any order, and adds up those that are given twice.
    pub fn from_counts(nodes: usize, mut counts: Vec<(Node, Node, u64)>) -> Self {
        counts.sort_unstable();
        let mut links = Self::empty(nodes);
        for run in counts.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            links.push(run[0].1, run.iter().map(|link| link.2).sum());
            links.starts[run[0].0 as usize + 1] += 1;
        }
        (0..nodes).for_each(|node| links.starts[node + 1] += links.starts[node]);
        links
    }

    #[inline]
    fn push(&mut self, target: Node, count: u64) {
        self.targets.push(target);
        self.counts.push(count);
    }

    pub fn add(&mut self, other: Self) {
        if self.distinct() == 0 {
            *self = other;
            return;
        }
        let most = self.distinct() + other.distinct();
        let mut sum = Self {
            starts: vec![0],
            targets: Vec::with_capacity(most),
            counts: Vec::with_capacity(most),
        };
        for node in 0..self.nodes() {
            let (mut i, mut j) = (self.starts[node], other.starts[node]);
            let (i_end, j_end) = (self.starts[node + 1], other.starts[node + 1]);
            while i < i_end && j < j_end {
                // Which list is ahead cannot be predicted, so this has no branch on it.
                let (ours, theirs) =
                    (self.targets[i] <= other.targets[j], other.targets[j] <= self.targets[i]);
                sum.push(
                    self.targets[i].min(other.targets[j]),
                    self.counts[i] * u64::from(ours) + other.counts[j] * u64::from(theirs),
                );
                (i, j) = (i + usize::from(ours), j + usize::from(theirs));
            }
            for (links, rest) in [(&*self, i..i_end), (&other, j..j_end)] {
                sum.targets.extend_from_slice(&links.targets[rest.clone()]);
                sum.counts.extend_from_slice(&links.counts[rest]);
            }
            sum.starts.push(sum.targets.len());
        }
        *self = sum;
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn distinct(&self) -> usize {
        self.targets.len()
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The targets of a node's links, with their counts.
    pub fn from(&self, source: Node) -> impl ExactSizeIterator<Item = (Node, u64)> + Clone {
        let range = self.starts[source as usize]..self.starts[source as usize + 1];
        self.targets[range.clone()].iter().copied().zip(self.counts[range].iter().copied())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Node, Node, u64)> {
        (0..self.nodes() as Node).flat_map(|source| {
            self.from(source).map(move |(target, count)| (source, target, count))
        })
    }

    /// A link's place among all of them, in the order of [`Self::iter`].
    pub fn place(&self, source: Node, target: Node) -> Option<usize> {
        let start = self.starts[source as usize];
        self.targets[start..self.starts[source as usize + 1]]
            .binary_search(&target)
            .ok()
            .map(|at| start + at)
    }

    pub fn count(&self, source: Node, target: Node) -> u64 {
        self.place(source, target).map_or(0, |place| self.counts[place])
    }
}

/// A stable counting sort: where each key's values start, and the values.
fn partition(
    keys: usize,
    pairs: impl Iterator<Item = (Node, Node)> + Clone,
) -> (Vec<u32>, Vec<Node>) {
    let mut starts = vec![0u32; keys + 2];
    pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
    (1..=keys).for_each(|key| starts[key + 1] += starts[key]);
    let mut values = vec![0; starts[keys + 1] as usize];
    pairs.for_each(|(key, value)| {
        let next = &mut starts[key as usize + 1];
        values[*next as usize] = value;
        *next += 1;
    });
    starts.pop();
    (starts, values)
}
