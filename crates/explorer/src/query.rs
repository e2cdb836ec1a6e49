//! A request's parameters, and the ways in which it can be refused.

use std::str::FromStr;

use axum::http::StatusCode;
use moveweave_report::words::shortened;

pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl AsRef<str>) -> Self {
        Self { status, message: shortened(message.as_ref(), 400) }
    }

    pub fn bad(message: impl AsRef<str>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_found(message: impl AsRef<str>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }
}

pub struct Query(Vec<(String, String)>);

impl Query {
    pub fn parse(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    /// A misspelt filter must not be taken for no filter.
    pub fn allow(&self, names: &[&str]) -> Result<(), Refusal> {
        match self.0.iter().find(|(name, _)| !names.contains(&name.as_str())) {
            Some((name, _)) => Err(Refusal::bad(format!(
                "'{name}' is not a parameter of this route, which takes: {}",
                names.join(", ")
            ))),
            None => Ok(()),
        }
    }

    /// An empty value counts as none.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value.trim())
            .filter(|value| !value.is_empty())
    }

    pub fn get<T: FromStr<Err: std::fmt::Display>>(
        &self,
        name: &str,
    ) -> Result<Option<T>, Refusal> {
        self.text(name)
            .map(|text| text.parse().map_err(|problem| Refusal::bad(format!("{name}: {problem}"))))
            .transpose()
    }
}
