//! Compiles `assets/` into the tables that the program reads in place.

#[path = "src/catalog/columns.rs"]
mod columns;
#[allow(dead_code)]
#[path = "src/message/identity.rs"]
mod identity;
#[allow(dead_code)]
#[path = "src/catalog/literals.rs"]
mod literals;
#[allow(dead_code)]
#[path = "src/search"]
mod search {
    pub mod builder;
    pub mod document;
    pub mod segment;
    pub mod words;
}

use std::collections::HashMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use columns::Column;
use search::builder::Builder;
use search::document;
use search::segment::Field;
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One object of a file in `assets/`.
struct Asset {
    file: String,
    json: Value,
}

fn main() -> Result<()> {
    // For a folder, cargo watches every file below it, new ones too.
    println!("cargo::rerun-if-changed=assets");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let (messages, corrections): (Vec<_>, Vec<_>) =
        read("records")?.into_iter().partition(|asset| asset.json.get("errorMessage").is_some());
    let tables = [("messages", messages), ("causes", read("causes")?), ("bugs", read("bugs")?)];
    write_search_index(tables.iter().flat_map(|(_, assets)| assets), &out.join("search"))?;
    for (name, assets) in tables {
        write_table(&assets, &out.join(name))?;
    }
    let programs = read("programs")?.into_iter().map(|asset| without_samples(asset.json));
    let lists: [(&str, Value); 3] = [
        ("programs.json", programs.collect()),
        ("seeds.json", read("seeds")?.into_iter().map(|asset| asset.json).collect()),
        ("corrections.json", corrections.into_iter().map(|asset| asset.json).collect()),
    ];
    for (name, list) in lists {
        fs::write(out.join(name), list.to_string())?;
    }
    Ok(())
}

fn read(folder: &str) -> Result<Vec<Asset>> {
    let mut assets = Vec::new();
    for entry in walkdir::WalkDir::new(Path::new("assets").join(folder)).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|ending| ending == "json" || ending == "txt") {
            let file = path.display().to_string();
            let objects = match serde_json::from_slice(&fs::read(path)?) {
                Ok(Value::Array(objects)) => objects,
                Ok(object) => vec![object],
                Err(error) => return Err(format!("{file} is not valid JSON: {error}").into()),
            };
            assets.extend(objects.into_iter().map(|json| Asset { file: file.clone(), json }));
        }
    }
    Ok(assets)
}

/// Column by column, so that a start touches none of the advice's pages.
fn write_table(assets: &[Asset], path: &Path) -> Result<()> {
    let (mut text, mut offsets) = (String::new(), 0u32.to_le_bytes().to_vec());
    for column in Column::ALL {
        for asset in assets {
            text += &cell(asset, column);
            offsets.extend(u32::try_from(text.len())?.to_le_bytes());
        }
    }
    fs::write(path.with_extension("text"), text)?;
    Ok(fs::write(path.with_extension("offsets"), offsets)?)
}

/// One document an asset, numbered as `Catalog::compiled_numbers` expects.
fn write_search_index<'a>(assets: impl Iterator<Item = &'a Asset>, path: &Path) -> Result<()> {
    let (vocabulary, common) = (knowledge("search-words")?, knowledge("common-failures")?);
    let common = common.as_array().into_iter().flatten();
    let symptoms: HashMap<String, String> =
        common.map(|failure| (plain(&failure["slug"]), plain(&failure["symptoms"]))).collect();
    let mut builder = Builder::new(document::texts(&vocabulary["stop"]));
    for (number, asset) in assets.enumerate() {
        let slug = cell(asset, Column::Slug);
        let suffixed = identity::suffixed(&slug, &cell(asset, Column::Id));
        let own = symptoms.get(&suffixed).or(symptoms.get(&slug));
        let own = own.into_iter().flat_map(|text| text.split("; "));
        let lines = document::lines(&asset.json).into_iter();
        let lines = lines.chain(own.map(|text| (Field::Symptom, text.into())));
        for (line, (field, text)) in lines.enumerate() {
            builder.add(number, field, line, &text);
        }
    }
    let segment = builder.finish();
    fs::write(path.with_extension("words"), &*segment.words)?;
    fs::write(path.with_extension("starts"), segment.starts)?;
    Ok(fs::write(path.with_extension("postings"), segment.postings)?)
}

fn knowledge(name: &str) -> Result<Value> {
    let file = format!("assets/knowledge/{name}.json");
    let parsed = serde_json::from_slice(&fs::read(&file)?);
    Ok(parsed.map_err(|error| format!("{file} is not valid JSON: {error}"))?)
}

fn cell(asset: &Asset, column: Column) -> String {
    let field = |key: &str| plain(&asset.json[key]);
    let message = field("errorMessage");
    match column {
        Column::Id if message.is_empty() => identity::cause_id(&field("slug")),
        Column::Id => identity::id(identity::REPO, &message, &field("filePath")),
        Column::Slug if !field("slug").is_empty() => field("slug"),
        Column::Slug => identity::slug(&message),
        Column::Message => message,
        Column::Title => field("title"),
        Column::FilePath => field("filePath"),
        Column::Line => field("lineNumber"),
        Column::Function => field("function"),
        Column::Kind => field("siteKind"),
        Column::FieldKind => field("fieldKind"),
        Column::Severity => field("severity"),
        Column::Tags => field("tags"),
        Column::Pattern => field("pattern"),
        Column::Literals => literals::Needs::of(&field("pattern")).literals().join("\n"),
        Column::Specificity => field("specificity"),
        Column::Programs => field("programs"),
        Column::NeedsProgram => field("needsProgram"),
        Column::Consequence => field("consequence"),
        Column::Frames => field("frames"),
        Column::File => asset.file.clone(),
        Column::Json => asset.json.to_string(),
    }
}

/// A list has one item a line.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}

/// Only the tests read a profile's samples.
fn without_samples(mut profile: Value) -> Value {
    let harmless = profile["harmless"].as_array().into_iter().flatten();
    profile["harmless"] = harmless.map(|line| line["pattern"].clone()).collect();
    profile.as_object_mut().map(|fields| fields.remove("samples"));
    profile
}
