//! The parameters of a request, and the error with which a request is refused.

use std::fmt::Display;
use std::str::FromStr;

use axum::http::StatusCode;
use moveweave_report::words::shortened;
use moveweave_store::paging::Paging;
use serde::Serialize;

pub const PAGING_PARAMETERS: [&str; 2] = ["sort", "offset"];
/// Messages are cut to this length, because they may quote a long request.
const LONGEST_MESSAGE: usize = 400;

#[derive(Clone, Serialize)]
pub struct ApiError {
    #[serde(skip)]
    pub status: StatusCode,
    #[serde(rename = "error")]
    message: String,
    /// The name of the parameter that is at fault, if one is.
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter: Option<String>,
    /// The values that the parameter could have instead, with only the faulty part left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    usable: Option<Vec<String>>,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl AsRef<str>) -> Self {
        let message = shortened(message.as_ref(), LONGEST_MESSAGE);
        Self { status, message, parameter: None, usable: None }
    }

    pub fn with_usable(self, values: Vec<String>) -> Self {
        Self { usable: Some(values), ..self }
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

pub struct QueryParams {
    /// The query string as it was sent.
    pub whole: String,
    /// The name and value of each parameter.
    parameters: Vec<(String, String)>,
}

impl QueryParams {
    pub fn parse(text: &str) -> Self {
        let parameters = form_urlencoded::parse(text.as_bytes()).into_owned().collect();
        Self { whole: text.into(), parameters }
    }

    /// Refuses any parameter not in `names`, so that a misspelt filter is not taken for no filter.
    pub fn allow(&self, names: &[&str]) -> Result<(), ApiError> {
        let mut given = self.parameters.iter().map(|(name, _)| name.as_str());
        let Some(name) = given.find(|name| !names.contains(name)) else { return Ok(()) };
        let taken = names.join(", ");
        Err(ApiError::bad(format!(
            "'{name}' is not a parameter of this route, which takes: {taken}"
        )))
    }

    /// Returns the trimmed value of a parameter. An empty value counts as missing.
    pub fn text(&self, name: &str) -> Option<&str> {
        let (_, value) = self.parameters.iter().find(|(key, _)| key == name)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    /// Returns every value of a parameter that may be repeated.
    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.parameters.iter().filter(move |(key, _)| key == name);
        named.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn paging(&self) -> Result<Paging, ApiError> {
        let Paging { sort, offset } = Paging::default();
        Ok(Paging {
            sort: self.get("sort")?.unwrap_or(sort),
            offset: self.get("offset")?.unwrap_or(offset),
        })
    }

    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, ApiError> {
        let Some(text) = self.text(name) else { return Ok(None) };
        text.parse().map(Some).map_err(|problem| ApiError::bad_parameter(name, problem))
    }
}
