//! A request's parameters, and the ways in which it can be refused.

use std::fmt::Display;
use std::str::FromStr;

use axum::http::StatusCode;
use moveweave_report::words::shortened;

/// A message may quote the request, which can be long.
const LONGEST_MESSAGE: usize = 400;

#[derive(Clone)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    /// The one that is at fault, if one is.
    pub parameter: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl AsRef<str>) -> Self {
        Self { status, message: shortened(message.as_ref(), LONGEST_MESSAGE), parameter: None }
    }

    pub fn bad(message: impl AsRef<str>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn bad_parameter(name: &str, problem: impl Display) -> Self {
        Self { parameter: Some(name.into()), ..Self::bad(format!("{name}: {problem}")) }
    }

    pub fn not_found(message: impl AsRef<str>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }
}

pub struct Query {
    /// As it was sent.
    pub whole: String,
    parameters: Vec<Parameter>,
}

struct Parameter {
    name: String,
    value: String,
}

impl Query {
    pub fn parse(text: &str) -> Self {
        let pairs = form_urlencoded::parse(text.as_bytes()).into_owned();
        let parameters = pairs.map(|(name, value)| Parameter { name, value }).collect();
        Self { whole: text.into(), parameters }
    }

    /// Refuses all other parameters, as a misspelt filter must not be taken for no filter.
    pub fn allow(&self, names: &[&str]) -> Result<(), Refusal> {
        for Parameter { name, .. } in &self.parameters {
            if !names.contains(&name.as_str()) {
                return Err(Refusal::bad(format!(
                    "'{name}' is not a parameter of this route, which takes: {}",
                    names.join(", ")
                )));
            }
        }
        Ok(())
    }

    /// An empty value counts as none.
    pub fn text(&self, name: &str) -> Option<&str> {
        let parameter = self.parameters.iter().find(|parameter| parameter.name == name)?;
        let value = parameter.value.trim();
        (!value.is_empty()).then_some(value)
    }

    /// Every value of a parameter that may be repeated.
    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.parameters.iter().filter(move |parameter| parameter.name == name);
        named.map(|parameter| parameter.value.trim()).filter(|value| !value.is_empty())
    }

    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let Some(text) = self.text(name) else { return Ok(None) };
        text.parse().map(Some).map_err(|problem| Refusal::bad_parameter(name, problem))
    }
}
