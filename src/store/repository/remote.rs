//! The one reader of a remote's URL.

/// A remote's host and path in lower case, which is what the web and SSH forms of its URL have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remote(String);

impl Remote {
    pub fn new(url: &str) -> Remote {
        let url = url.trim().to_lowercase().replace('\\', "/");
        let (host, path) = match url.split_once("://") {
            Some((_scheme, rest)) => rest.split_once('/').unwrap_or((rest, "")),
            None => url.split_once(':').unwrap_or(("", &url)),
        };
        let without_user = host.rsplit('@').next().unwrap_or(host);
        let without_port = without_user.split(':').next().unwrap_or(without_user);
        Remote(format!("{without_port}/{}", path.trim_matches('/').trim_end_matches(".git")))
    }

    /// The name that a clone's folder gets by default.
    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it is `owner/name`, on whatever host.
    pub fn has_path(&self, path: &str) -> bool {
        self.0.ends_with(&format!("/{}", path.to_lowercase()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_url_is_the_same_remote() {
        let remote = Remote::new("https://host/demo/shop");
        for url in ["git@host:Demo/shop.git", "ssh://git@host:22/demo/shop.git/", "https://me:token@HOST/demo/shop"] {
            assert_eq!(Remote::new(url), remote, "{url}");
        }
        assert_eq!(remote.name(), "shop");
        assert!(remote.has_path("Demo/Shop") && !remote.has_path("mo/shop"));
    }
}
