//! Builds the browser's two programs, and packs them with the styles for the binary to embed.

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "web")]
    assets::build()?;
    Ok(())
}

#[cfg(feature = "web")]
mod assets {
    use std::fmt::Write as _;
    use std::hash::{DefaultHasher, Hash, Hasher};
    use std::io::Write as _;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    use anyhow::{Context, Result, ensure};
    use flate2::Compression;
    use flate2::write::GzEncoder;

    const TARGET: &str = "wasm32-unknown-unknown";

    pub fn build() -> Result<()> {
        let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
        let root = package.parent().context("no workspace")?;
        for watched in [
            "engine/src",
            "app",
            "frontend",
            "style",
            "Cargo.lock",
            "Cargo.toml",
        ] {
            println!("cargo::rerun-if-changed={}", root.join(watched).display());
        }
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let is_release = env::var("PROFILE")? == "release";
        let mut assets = vec![("sheetloom.css".to_owned(), stylesheet(&root.join("style"))?)];
        assets.extend(files_in(&root.join("frontend/assets"), "")?);
        // Clippy only checks the server, and the wasm is checked on its own.
        println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
        if env::var_os("CLIPPY_ARGS").is_none() {
            let (built, bound) = (build_wasm(root, &out, is_release)?, out.join("bound"));
            let _ = fs::remove_dir_all(&bound);
            let page = out.join("page.wasm");
            split(&built.join("page.wasm"), &page, &bound)?;
            for program in [&page, &built.join("worker.wasm")] {
                wasm_bindgen_cli_support::Bindgen::new()
                    .input_path(program)
                    .keep_lld_exports(*program == page)
                    .demangle(*program != page)
                    .web(true)?
                    .omit_default_module_path(false)
                    .generate(&bound)?;
            }
            for (name, content) in files_in(&bound, "")? {
                let is_stripped = is_release && name.ends_with(".wasm");
                assets.push((
                    name,
                    if is_stripped {
                        without_names(&content)?
                    } else {
                        content
                    },
                ));
            }
        }
        embed(&assets, &out, is_release)
    }

    /// Leaves what a first visit needs in `first`, and puts the rest in a folder.
    fn split(program: &Path, first: &Path, folder: &Path) -> Result<()> {
        let whole = fs::read(program)?;
        let mut options = wasm_split_cli_support::Options::new(&whole);
        (options.main_out_path, options.output_dir) = (first, folder);
        options.main_module = "./page.js";
        wasm_split_cli_support::transform(options)
            .map(drop)
            .map_err(|own| anyhow::anyhow!("{own:?}"))
    }

    /// The names of its functions are a third of a program's size, even when it is packed.
    fn without_names(program: &[u8]) -> Result<Vec<u8>> {
        let mut stripped = wasm_encoder::Module::new();
        for payload in wasmparser::Parser::new(0).parse_all(program) {
            // Custom sections have the id 0.
            if let Some((id @ 1.., range)) = payload?.as_section() {
                let data = &program[range.start.try_into()?..range.end.try_into()?];
                stripped.section(&wasm_encoder::RawSection { id, data });
            }
        }
        Ok(stripped.finish())
    }

    /// Builds in a target folder of its own, since the outer build holds the lock on its one.
    fn build_wasm(root: &Path, out: &Path, is_release: bool) -> Result<PathBuf> {
        let target = out
            .ancestors()
            .nth(4)
            .context("no target folder")?
            .join("frontend");
        let profile = if is_release {
            "wasm-release"
        } else {
            "wasm-dev"
        };
        let erased = env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some();
        add_target()?;
        let status = Command::new(env::var("CARGO")?)
            .args([
                "build",
                "--locked",
                "--package",
                "sheetloom-frontend",
                "--target",
                TARGET,
            ])
            .args(["--profile", profile, "--target-dir"])
            .arg(&target)
            .current_dir(root)
            .env(
                "CARGO_ENCODED_RUSTFLAGS",
                if erased {
                    "--cfg\x1ferase_components"
                } else {
                    ""
                },
            )
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .env_remove("CARGO_BUILD_BUILD_DIR")
            .status()?;
        ensure!(status.success(), "The browser's code did not build.");
        Ok(target.join(TARGET).join(profile))
    }

    fn add_target() -> Result<()> {
        let arguments = ["--print", "target-libdir", "--target", TARGET];
        let libraries = Command::new(env::var("RUSTC")?)
            .args(arguments)
            .output()?
            .stdout;
        if !Path::new(String::from_utf8(libraries)?.trim()).is_dir() {
            println!("cargo::warning=Installing Rust's {TARGET} target with rustup.");
            let added = Command::new("rustup")
                .args(["target", "add", TARGET])
                .status();
            ensure!(
                added.is_ok_and(|status| status.success()),
                "Install Rust's {TARGET} target, and build again."
            );
        }
        Ok(())
    }

    fn stylesheet(folder: &Path) -> Result<Vec<u8>> {
        Ok(files_in(folder, "")?
            .into_iter()
            .flat_map(|(_, content)| content)
            .collect())
    }

    /// The files in and below a folder, in the order of their names.
    fn files_in(folder: &Path, prefix: &str) -> Result<Vec<(String, Vec<u8>)>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() {
                files.extend(files_in(&entry.path(), &format!("{name}/"))?);
            } else {
                files.push((name, fs::read(entry.path())?));
            }
        }
        files.sort();
        Ok(files)
    }

    /// Browsers take brotli only over HTTPS or on loopback, so each asset is packed twice.
    fn embed(assets: &[(String, Vec<u8>)], out: &Path, is_release: bool) -> Result<()> {
        let mut version = DefaultHasher::new();
        assets.hash(&mut version);
        let mut code = format!(
            "pub const FOLDER: &str = \"/assets/{:x}\";\n",
            version.finish()
        );
        code.push_str("static PACKED: &[(&str, &str, &[u8])] = &[\n");
        for (index, (name, content)) in assets.iter().enumerate() {
            let level = if is_release {
                Compression::best()
            } else {
                Compression::fast()
            };
            let mut gzip = GzEncoder::new(Vec::new(), level);
            gzip.write_all(content)?;
            let mut packed = vec![("gzip", gzip.finish()?)];
            // A debug build's wasm would take minutes.
            if is_release || !name.ends_with(".wasm") {
                let mut brotli = Vec::new();
                brotli::BrotliCompress(&mut &content[..], &mut brotli, &Default::default())?;
                packed.insert(0, ("br", brotli));
            }
            for (encoding, bytes) in packed {
                let path = out.join(format!("{index}.{encoding}"));
                fs::write(&path, bytes)?;
                writeln!(code, "({name:?}, {encoding:?}, include_bytes!({path:?})),")?;
            }
        }
        Ok(fs::write(out.join("assets.rs"), code + "];\n")?)
    }
}
