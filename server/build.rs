//! Builds the browser client and bundles it, with the styles and public files, into the binary.
//!
//! `CARTWISE_SKIP_CLIENT=1` leaves the client out: pages still render, but nothing on them is live.

use anyhow::{Context, Result, bail, ensure};
use std::{
    env,
    fmt::Write as _,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io::{ErrorKind, Write as _},
    path::{Path, PathBuf},
    process::Command,
};

const WASM_TARGET: &str = "wasm32-unknown-unknown";
const SKIP_CLIENT: &str = "CARTWISE_SKIP_CLIENT";

struct Build {
    workspace: PathBuf,
    out: PathBuf,
    release: bool,
}

fn main() -> Result<()> {
    let build = Build {
        workspace: Path::new(&env::var("CARGO_MANIFEST_DIR")?).parent().context("no workspace")?.to_owned(),
        out: env::var("OUT_DIR")?.into(),
        release: env::var("PROFILE")? == "release",
    };
    println!("cargo::rerun-if-env-changed={SKIP_CLIENT}");
    for input in ["app", "domain", "style", "public", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed=../{input}");
    }

    let mut bundle = Bundle::new(&build)?;
    let styles = files_in(&build.workspace.join("style"))?.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let styles = bundle.add_hashed("css", &styles.join(&b'\n'))?;
    for file in files_in(&build.workspace.join("public"))? {
        let name = file.file_name().context("no file name")?.to_string_lossy();
        bundle.add(&format!("/{name}"), &fs::read(&file)?)?;
    }
    let client = if build.wants_client()? {
        let bound = build.bind(&build.compile_client()?)?;
        let script = bundle.add_hashed("js", &fs::read(bound.join("app.js"))?)?;
        let wasm = bundle.add_hashed("wasm", &fs::read(bound.join("app_bg.wasm"))?)?;
        format!("Some(app::document::Client {{ script: {script:?}, wasm: {wasm:?} }})")
    } else {
        "None".to_owned()
    };
    let entries = bundle.finish()?;
    let source = format!(
        "pub const LINKS: Links = Links {{ styles: {styles:?}, client: {client} }};\n\
         static ASSETS: &[Asset] = &[\n{entries}];\n"
    );
    Ok(fs::write(build.out.join("assets.rs"), source)?)
}

impl Build {
    fn wants_client(&self) -> Result<bool> {
        if cfg!(clippy) || env::var_os(SKIP_CLIENT).is_some_and(|value| !value.is_empty() && value != "0") {
            return Ok(false);
        }
        let printed =
            Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", WASM_TARGET]).output()?;
        if Path::new(String::from_utf8(printed.stdout)?.trim()).is_dir() {
            return Ok(true);
        }
        let problem = format!(
            "this Rust toolchain has no {WASM_TARGET} target, which the pages need. \
             Build with `./run build`, or run `rustup target add {WASM_TARGET}`"
        );
        ensure!(!self.release, problem);
        println!("cargo::warning=building without the browser client: {problem}");
        Ok(false)
    }

    fn compile_client(&self) -> Result<PathBuf> {
        // The outer build holds the lock on its own folder. OUT_DIR is TARGET/PROFILE/build/PACKAGE/out.
        let folder = self.out.ancestors().nth(4).context("OUT_DIR is not in a target folder")?.join("client");
        let (profile, subfolder) = if self.release { ("wasm-release", "wasm-release") } else { ("dev", "debug") };
        // Hydration needs the same markup on both sides. `cargo install --git` does not read .cargo/config.toml, which
        // the inner build would, so the flag comes from the outer build alone.
        let erased = env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some();
        let status = Command::new(env::var("CARGO")?)
            .current_dir(&self.workspace)
            .args(["build", "--locked", "-p", "app", "--lib", "--features", "hydrate", "--target", WASM_TARGET])
            .args(["--profile", profile, "--target-dir"])
            .arg(&folder)
            .env("CARGO_ENCODED_RUSTFLAGS", if erased { "--cfg\x1ferase_components" } else { "" })
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .status()?;
        ensure!(status.success(), "the browser client did not compile");
        Ok(folder.join(WASM_TARGET).join(subfolder).join("app.wasm"))
    }

    /// Gives the folder with the module and its JavaScript, which is made anew only if `compiled` has changed.
    fn bind(&self, compiled: &Path) -> Result<PathBuf> {
        let folder = self.out.join("client");
        let (stamp, digest) = (folder.join("made-from"), digest(&fs::read(compiled)?));
        if fs::read_to_string(&stamp).is_ok_and(|made_from| made_from == digest) {
            return Ok(folder);
        }
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(compiled)
            .web(true)?
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(&folder)?;
        if self.release {
            shrink(&folder.join("app_bg.wasm"))?;
        }
        fs::write(stamp, digest)?;
        Ok(folder)
    }
}

fn shrink(wasm: &Path) -> Result<()> {
    match Command::new("wasm-opt").arg("-Oz").arg(wasm).arg("-o").arg(wasm).status() {
        Ok(status) if status.success() => {}
        Ok(status) => bail!("wasm-opt failed with {status}. `./run build` uses a version that works"),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            println!("cargo::warning=wasm-opt was not found, so the browser client is larger than it need be");
        }
        Err(error) => return Err(error).context("wasm-opt did not start"),
    }
    Ok(())
}

/// The assets, each stored compressed under its digest, so that an unchanged one is not compressed again.
struct Bundle {
    folder: PathBuf,
    release: bool,
    entries: String,
}

impl Bundle {
    fn new(build: &Build) -> Result<Self> {
        let folder = build.out.join("assets");
        fs::create_dir_all(&folder)?;
        Ok(Self { folder, release: build.release, entries: String::new() })
    }

    /// Gives the address, which changes with the content.
    fn add_hashed(&mut self, extension: &str, content: &[u8]) -> Result<String> {
        let path = format!("/assets/cartwise-{}.{extension}", digest(content));
        self.add(&path, content)?;
        Ok(path)
    }

    fn add(&mut self, path: &str, content: &[u8]) -> Result<()> {
        let digest = digest(content);
        let plain = self.keep(&digest, "plain", || Ok(content.to_vec()))?;
        // Build scripts are not optimised, and a debug client is large: compressing it would take many seconds.
        let (gzip, brotli) = if self.release || !path.ends_with(".wasm") {
            let (gzip, brotli) =
                (self.keep(&digest, "gz", || gzip(content))?, self.keep(&digest, "br", || brotli(content))?);
            (format!("Some({gzip})"), format!("Some({brotli})"))
        } else {
            ("None".into(), "None".into())
        };
        Ok(writeln!(self.entries, "Asset {{ path: {path:?}, plain: {plain}, gzip: {gzip}, brotli: {brotli} }},")?)
    }

    /// Gives the expression that embeds the file.
    fn keep(&self, digest: &str, form: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<String> {
        let name = format!("{digest}.{form}");
        if !self.folder.join(&name).exists() {
            // An interrupted build must not leave half a file under a name that vouches for its content.
            let partial = self.folder.join("partial");
            fs::write(&partial, make()?)?;
            fs::rename(partial, self.folder.join(&name))?;
        }
        Ok(format!(r#"include_bytes!(concat!(env!("OUT_DIR"), "/assets/{name}"))"#))
    }

    /// Removes what earlier builds left, and gives the table's entries.
    fn finish(self) -> Result<String> {
        for file in files_in(&self.folder)? {
            if file.file_name().is_some_and(|name| !self.entries.contains(&*name.to_string_lossy())) {
                fs::remove_file(file)?;
            }
        }
        Ok(self.entries)
    }
}

fn gzip(content: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(content)?;
    Ok(encoder.finish()?)
}

fn brotli(mut content: &[u8]) -> Result<Vec<u8>> {
    let mut compressed = Vec::new();
    brotli::BrotliCompress(&mut content, &mut compressed, &Default::default())?;
    Ok(compressed)
}

fn digest(content: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// In order of name, without hidden files such as an editor's.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
