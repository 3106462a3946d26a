//! Sets up each cloud's client from the environment.

use std::env;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use object_store::{BackoffConfig, RetryConfig};

use super::message::Secrets;
use super::{Bucket, Client};
use crate::{Error, Result};

/// Names as `object_store` spells them, with their values. A later one overrides an earlier one.
type Settings = Vec<(String, String)>;

#[cfg(feature = "s3")]
pub fn s3(bucket: &str) -> Result<Bucket> {
    let site = crate::remote::client::site::Site::load()?;
    let settings = s3::merge(bucket, &site, variables("AWS_"))?;
    let mut creator = None;
    let built = build(settings, |settings| {
        let client = s3::builder(bucket, settings, Default::default()).build()?;
        creator = s3::creator(bucket, settings, &client);
        Ok(client)
    })?;
    Ok(Bucket { creator, ..built })
}

#[cfg(feature = "gcs")]
pub fn gcs(bucket: &str) -> Result<Bucket> {
    use object_store::gcp::GoogleCloudStorageBuilder as Builder;

    build(variables("GOOGLE_"), |settings| {
        (known(settings).fold(Builder::new(), |b, (key, value)| b.with_config(key, value)))
            .with_bucket_name(bucket)
            .with_retry(retries())
            .build()
    })
}

#[cfg(feature = "azure")]
pub fn azure(container: &str) -> Result<Bucket> {
    use object_store::azure::MicrosoftAzureBuilder as Builder;

    build(variables("AZURE_"), |settings| {
        // `from_env` also finds the endpoint of a managed identity, which has no prefix.
        (known(settings).fold(Builder::from_env(), |b, (key, value)| {
            b.with_config(key, value)
        }))
        .with_url(format!("abfs://{container}"))
        .with_retry(retries())
        .build()
    })
}

/// Trimmed, because a file of variables that was saved on Windows leaves a CR on each.
fn variables(prefix: &str) -> Settings {
    let variables = env::vars_os().filter_map(|(name, value)| {
        let (name, value) = (name.to_str()?, value.to_str()?.trim());
        (name.starts_with(prefix) && !value.is_empty())
            .then(|| (name.to_ascii_lowercase(), value.to_owned()))
    });
    variables.collect()
}

fn known<K: FromStr>(settings: &Settings) -> impl Iterator<Item = (K, &String)> {
    (settings.iter()).filter_map(|(name, value)| Some((name.parse().ok()?, value)))
}

fn build<C: Client>(
    given: Settings,
    builder: impl FnOnce(&Settings) -> object_store::Result<C>,
) -> Result<Bucket> {
    // The default of 30 s is too short for a part on a slow line.
    let mut settings = vec![("timeout".to_owned(), "120s".to_owned())];
    for (name, value) in &given {
        let is_endpoint =
            (name.contains("endpoint") && !name.contains("_use_")) || name.ends_with("base_url");
        if is_endpoint && value.starts_with("http://") {
            settings.push(("allow_http".to_owned(), "true".to_owned()));
        }
        // The client panics on what does not fit in a URL or a header.
        let is_one_word = is_endpoint
            || ["_id", "_token", "_region"]
                .iter()
                .any(|end| name.ends_with(end));
        if is_one_word && !value.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(faulty(name, "holds a space or an unusual character"));
        } else if is_endpoint && !is_web_address(value) {
            return Err(faulty(name, "is not a URL such as https://host:9000"));
        }
    }
    settings.extend(given);
    // It fails if the program has chosen a provider, which then serves us too.
    #[allow(deprecated, reason = "ring lacks only post-quantum key exchange")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let secrets = Arc::new(Secrets::among(&settings));
    let client = Arc::new(builder(&settings).map_err(|error| secrets.explain(&error))?);
    Ok(Bucket {
        client,
        creator: None,
        secrets,
    })
}

fn is_web_address(text: &str) -> bool {
    reqwest::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
        && !text.contains(['"', '<', '>', '`', '{', '}', '\\'])
}

fn faulty(name: &str, why: &str) -> Error {
    Error::refused(format_args!("{} {why}", name.to_ascii_uppercase()))
}

/// Ten more attempts, which take about ten seconds if each fails at once.
fn retries() -> RetryConfig {
    RetryConfig {
        backoff: BackoffConfig {
            max_backoff: Duration::from_secs(3),
            ..BackoffConfig::default()
        },
        max_retries: 10,
        retry_timeout: Duration::from_secs(300),
    }
}

#[cfg(feature = "s3")]
mod s3 {
    use object_store::ClientOptions;
    use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey};
    use reqwest::header::{HeaderMap, HeaderValue, IF_NONE_MATCH};

    use super::*;
    use crate::remote::client::cloud::LazyClient;
    use crate::remote::client::site::Site;

    const CREDENTIALS: [(&str, &str); 3] = [
        ("access.key", "aws_access_key_id"),
        ("secret.key", "aws_secret_access_key"),
        ("session.token", "aws_session_token"),
    ];

    pub fn builder(bucket: &str, settings: &Settings, options: ClientOptions) -> AmazonS3Builder {
        let builder = AmazonS3Builder::new().with_client_options(options);
        (known(settings).fold(builder, |b, (key, value)| b.with_config(key, value)))
            .with_bucket_name(bucket)
            .with_retry(retries())
    }

    /// `object_store` takes no condition for completing an upload, but it signs and sends a
    /// client's default headers with that request.
    pub fn creator(bucket: &str, settings: &Settings, first: &AmazonS3) -> Option<Arc<LazyClient>> {
        let headers = HeaderMap::from_iter([(IF_NONE_MATCH, HeaderValue::from_static("*"))]);
        let options = ClientOptions::new().with_default_headers(headers);
        let builder =
            builder(bucket, settings, options).with_credentials(first.credentials().clone());
        let conditions = builder.get_config_value(&AmazonS3ConfigKey::ConditionalPut);
        let build = || builder.build().map(|client| Box::new(client) as _);
        (conditions.as_deref().map(str::trim) != Some("disabled"))
            .then(|| Arc::new(LazyClient::new(Box::new(build))))
    }

    /// The environment, and Hadoop's `fs.s3a` settings where that is silent.
    pub fn merge(bucket: &str, site: &Site, variables: Settings) -> Result<Settings> {
        let has = |start: &str| variables.iter().any(|(name, _)| name.starts_with(start));
        let s3a = |name: &str| {
            (site.get(&format!("fs.s3a.bucket.{bucket}.{name}")))
                .or_else(|| site.get(&format!("fs.s3a.{name}")))
        };
        let mut settings = Settings::new();
        let mut add = |name: &str, value: Option<String>| {
            settings.extend(value.map(|value| (name.to_owned(), value)));
        };
        if !has("aws_access_key_id") {
            // Without this error, the client would silently use the machine's role instead of the
            // profile.
            if has("aws_profile") {
                return Err(Error::refused(
                    "AWS_PROFILE is set, but profiles are not read; \
                     run `eval \"$(aws configure export-credentials --format env)\"` first",
                ));
            }
            CREDENTIALS.iter().for_each(|(from, to)| add(to, s3a(from)));
        }
        if !has("aws_endpoint") {
            let is_plain = s3a("connection.ssl.enabled").is_some_and(|is_on| is_on == "false");
            let scheme = if is_plain { "http" } else { "https" };
            let url = |host: String| match host.contains("://") {
                true => host,
                false => format!("{scheme}://{host}"),
            };
            // Amazon's central endpoint would only redirect.
            let endpoint = s3a("endpoint").filter(|host| host != "s3.amazonaws.com");
            add("aws_endpoint_url", endpoint.map(url));
        }
        if !has("aws_region") && !has("aws_default_region") {
            add("aws_region", s3a("endpoint.region"));
        }
        Ok([settings, variables].concat())
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        fn pairs<C: FromIterator<(String, String)>>(text: &str) -> C {
            let pairs = text.split(' ').filter_map(|pair| pair.split_once('='));
            pairs
                .map(|(name, value)| (name.into(), value.into()))
                .collect()
        }

        #[test]
        fn the_environment_comes_before_hadoop_and_credentials_are_not_mixed() {
            let site = Site(pairs(
                "fs.s3a.access.key=a fs.s3a.session.token=t fs.s3a.endpoint=all fs.s3a.bucket.b.endpoint=own",
            ));
            for (variables, merged) in [
                (
                    "",
                    "aws_access_key_id=a aws_session_token=t aws_endpoint_url=https://own",
                ),
                (
                    "aws_access_key_id=e",
                    "aws_endpoint_url=https://own aws_access_key_id=e",
                ),
            ] {
                let settings = merge("b", &site, pairs(variables)).unwrap();
                assert_eq!(settings, pairs::<Settings>(merged));
            }
            let error = merge("b", &site, pairs("aws_profile=p")).unwrap_err();
            assert!(error.to_string().starts_with("AWS_PROFILE is set"));
        }
    }
}
