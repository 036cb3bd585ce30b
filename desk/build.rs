// Macros embed these folders, and cargo does not notice a new file in them by itself.
fn main() {
    for embedded in
        ["migrations", "locales", "router-examples", "search-examples", "glossaries", "../policies", "../evals"]
    {
        if std::path::Path::new(embedded).exists() {
            println!("cargo::rerun-if-changed={embedded}");
        }
    }
}
