//! The files that `build.rs` put inside the binary.

use app::document::Links;
use axum::{
    Router,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
    routing::get,
};

struct Asset {
    path: &'static str,
    plain: &'static [u8],
    gzip: Option<&'static [u8]>,
    brotli: Option<&'static [u8]>,
}

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub fn routes() -> Router {
    ASSETS.iter().fold(Router::new(), |router, asset| {
        router.route(asset.path, get(move |request: HeaderMap| async move { asset.answer(&request) }))
    })
}

impl Asset {
    fn answer(&self, request: &HeaderMap) -> Response {
        let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let compressed = [("br", self.brotli), ("gzip", self.gzip)]
            .into_iter()
            .find_map(|(encoding, body)| Some((encoding, body.filter(|_| accepts(accepted, encoding))?)));
        let named_by_content = self.path.starts_with("/assets/");
        let caching = if named_by_content { "public, max-age=31536000, immutable" } else { "public, max-age=3600" };
        let headers = [
            (header::CONTENT_TYPE, mime_guess::from_path(self.path).first_raw().unwrap_or("application/octet-stream")),
            (header::CACHE_CONTROL, caching),
            (header::VARY, "accept-encoding"),
        ];
        match compressed {
            Some((encoding, body)) => (headers, [(header::CONTENT_ENCODING, encoding)], body).into_response(),
            None => (headers, self.plain).into_response(),
        }
    }
}

fn accepts(accept_encoding: &str, encoding: &str) -> bool {
    accept_encoding.split(',').any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
        name.trim() == encoding && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

#[cfg(test)]
mod tests {
    use super::accepts;

    #[test]
    fn an_encoding_is_used_only_if_the_browser_asks_for_it() {
        assert!(accepts("gzip, deflate, br;q=0.5", "br"));
        assert!(!accepts("gzip, br; q=0", "br"));
        assert!(!accepts("", "gzip"));
    }
}
