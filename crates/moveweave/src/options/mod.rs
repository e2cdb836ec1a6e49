//! One definition of each option serves the library, the command line, Python and `summary.json`.
//!
//! The checks of an option's values are next to its definition. No code in this module reads games.

/// Defines a struct of options, with their defaults, their setters and their command-line flags.
///
/// `#[flag(...)]` holds extra arguments for clap, and `#[named(...)]` an external name that is no
/// valid field name. The structs after `with` are groups of options that the new struct includes.
macro_rules! options {
    (
        $(#[doc = $doc:literal])*
        pub struct $name:ident $(with $($group:ident: $group_type:ty),+)? {
            $(
                $(#[doc = $help:literal])*
                $(#[flag($($flag:tt)*)])?
                $(#[named($outer_name:literal)])?
                $field:ident: $type:ident $(<$item:ident>)? $(= $default:expr)?,
            )*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[doc = $help])*
                #[cfg_attr(
                    feature = "cli",
                    arg(
                        long $(= $outer_name, id = $outer_name)?,
                        $(default_value_t = $default,)?
                        $($($flag)*)?
                    )
                )]
                $(#[serde(rename = $outer_name)])?
                pub $field: $type $(<$item>)?,
            )*
            $($(
                #[doc = concat!("See [`", stringify!($group_type), "`].")]
                #[cfg_attr(feature = "cli", command(flatten))]
                #[serde(flatten)]
                pub $group: $group_type,
            )+)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($field: options!(@default $($default)?),)*
                    $($($group: Default::default(),)+)?
                }
            }
        }

        impl $name {
            $(
                $(#[doc = $help])*
                #[must_use]
                #[allow(clippy::should_implement_trait, reason = "the option `add` has this name")]
                pub fn $field(mut self, value: options!(@argument $type $($item)?)) -> Self {
                    self.$field = options!(@value value, $type $($item)?);
                    self
                }
            )*
            $($(
                #[doc = concat!("Sets the [`", stringify!($group_type), "`].")]
                #[must_use]
                pub fn $group(mut self, options: $group_type) -> Self {
                    self.$group = options;
                    self
                }
            )+)?
        }
    };
    // A setter takes what its caller would write: a bare number, a `&str`, or an array of them.
    (@argument Vec $item:ident) => { impl IntoIterator<Item = impl Into<$item>> };
    (@argument Option String) => { impl Into<String> };
    (@argument Option PathBuf) => { impl Into<PathBuf> };
    (@argument Option $item:ident) => { impl Into<Option<$item>> };
    (@argument $type:ident) => { $type };
    (@value $value:ident, Vec $item:ident) => { $value.into_iter().map(Into::into).collect() };
    (@value $value:ident, Option String) => { Some($value.into()) };
    (@value $value:ident, Option PathBuf) => { Some($value.into()) };
    (@value $value:ident, Option $item:ident) => { $value.into() };
    (@value $value:ident, $type:ident) => { $value };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

/// Offers the names of a `named_enum!` to clap, for its help and completions.
#[cfg(feature = "cli")]
macro_rules! choices {
    ($type:ty) => {
        choices!($type, <$type>::ALL)
    };
    ($type:ty, $offered:expr) => {
        clap::builder::TypedValueParser::try_map(
            clap::builder::PossibleValuesParser::new($offered.iter().map(|value| value.name())),
            |name| name.parse::<$type>(),
        )
    };
}

mod count;
mod engines;
mod games;
mod lines;
mod moves;
mod networks;
mod pages;
mod prediction;
mod shared;
mod trees;
mod trends;

use crate::Error;
use crate::summary_file::json;

pub use count::Count;
pub use engines::*;
pub use games::*;
pub use lines::*;
pub use moves::*;
pub use networks::*;
pub use pages::*;
pub use prediction::*;
pub use shared::*;
pub use trees::*;
pub use trends::*;

/// Fails if one of the named options is not at its default, since the command would ignore it.
/// `situation` completes the sentence "... has no effect".
pub(crate) fn refuse_ignored<O: serde::Serialize + Default>(
    options: &O,
    names: &[&str],
    situation: &str,
) -> Result<(), Error> {
    let [given, defaults] = [options, &O::default()].map(json);
    match names.iter().find(|&name| given[name] != defaults[name]) {
        Some(name) => Err(Error::usage(format!("`{name}` has no effect {situation}"))),
        None => Ok(()),
    }
}
