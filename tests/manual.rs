//! Runs the examples in the README and the manual as doctests.

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/built-in-types.md")]
    struct BuiltInTypes;
    #[doc = include_str!("../docs/classes.md")]
    struct Classes;
    #[doc = include_str!("../docs/containers.md")]
    struct Containers;
    #[doc = include_str!("../docs/errors-and-limits.md")]
    struct ErrorsAndLimits;
    #[doc = include_str!("../docs/from-java.md")]
    struct FromJava;
    #[doc = include_str!("../docs/json.md")]
    struct Json;
    #[doc = include_str!("../docs/layouts.md")]
    struct Layouts;
    #[doc = include_str!("../docs/sort-keys.md")]
    struct SortKeys;
    #[doc = include_str!("../docs/times-and-decimals.md")]
    struct TimesAndDecimals;
    #[doc = include_str!("../docs/tutorial.md")]
    struct Tutorial;
}
