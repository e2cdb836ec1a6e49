//! `/api/spectrum`: the eigenvalues, and one eigenvector's moves.

use moveweave_report::plot::Series;
use moveweave_report::sections::spectrum::{complex, eigenvalues, unit_disk};
use serde_json::{Value, json};

use crate::{NetworkViews, Query, Refusal};

impl NetworkViews {
    pub(crate) fn spectrum(&self, query: &Query) -> Result<Value, Refusal> {
        query.allow(&["dual", "eigenvector"])?;
        let dual = query.get("dual")?.unwrap_or(false);
        let spectrum = self
            .spectra
            .iter()
            .find(|spectrum| spectrum.dual == dual)
            .ok_or_else(|| Refusal::not_found("this spectrum could not be computed"))?;
        let (pairs, number) =
            (&spectrum.pairs, query.get("eigenvector")?.unwrap_or(spectrum.pairs.len().min(2)));
        let chosen = pairs.get(number.wrapping_sub(1)).ok_or_else(|| {
            Refusal::not_found(format!("the eigenvectors are numbered from 1 to {}", pairs.len()))
        })?;
        let links = (1..).zip(pairs).map(|(number, pair)| {
            (
                format!("#/spectrum?dual={dual}&eigenvector={number}"),
                format!("Eigenvalue {number}: {}", complex(pair.value, 3)),
            )
        });
        let ring = (0..=24).map(|step| f64::from(15 * step).to_radians().sin_cos());
        let mark = Series::line(
            "Chosen",
            1,
            ring.map(|(y, x)| (chosen.value.re + 0.05 * x, chosen.value.im + 0.05 * y)),
        );
        let plot = unit_disk()
            .with([mark, eigenvalues(spectrum.matrix_name(), 0, spectrum).linked(links.collect())]);
        Ok(json!({
            "matrix": spectrum.matrix_name(),
            "plot": plot.svg("Eigenvalues in the complex plane").into_string(),
            "eigenvalues": pairs.iter().map(|pair| json!({ "re": pair.value.re, "im": pair.value.im, "ipr": pair.ipr, "text": complex(pair.value, 3) })).collect::<Vec<_>>(),
            "eigenvector": number,
            "components": chosen.largest.iter().take(30).map(|&(node, x)| json!({ "card": self.card(node), "re": x.re, "im": x.im, "text": complex(x, 2) })).collect::<Vec<_>>(),
        }))
    }
}
