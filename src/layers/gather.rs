//! Following `uses` from a project down to all that lies beneath it.

use std::collections::{BTreeSet, HashMap};

use super::manifest::Manifest;
use crate::diagnostic::{Diagnostic, Error, Findings, Layer, Result};
use crate::json::JsonLocation;
use crate::source::{MANIFEST, Sources};

const MOST_LAYERS: usize = 200;
/// The address of the project itself.
const TOP: &str = ".";

/// Takes an address, and gives the files that are there and the address that they truly have. An
/// address is a set's name, or the way to a folder from the project's root, which starts with `.`.
pub type Finder<'a> = dyn FnMut(&str) -> Result<(String, Sources)> + 'a;

impl Sources {
    /// These files with all that their `rulekeeper.json` uses beneath them, and all that those use.
    ///
    /// `find` gives the files of one layer. It gets a set's name, such as `srd5`, or the way to a
    /// folder from this project's root, such as `./addons/pirates` or `../house-rules`.
    ///
    /// ```
    /// use rulekeeper::{Project, Sources};
    ///
    /// let lamp = r#"{ "id": "lamp", "name": "Lamp", "elementType": "item", "inputs": {} }"#;
    /// let game = Sources::from_iter([("frameworks/lamp.json", lamp)]);
    /// let addon = Sources::from_iter([
    ///     ("rulekeeper.json", r#"{ "name": "oil", "uses": ["../game"] }"#),
    ///     ("frameworks/oil.json", r#"{ "extends": "lamp", "inputs": { "oil": { "label": "Oil" } } }"#),
    /// ]);
    /// let project = Project::load(&addon.with_layers(|_address| Ok(game.clone()))?)?;
    /// assert!(project.framework("lamp")?.input("oil").is_some());
    /// # Ok::<(), rulekeeper::Error>(())
    /// ```
    pub fn with_layers(&self, mut find: impl FnMut(&str) -> Result<Self>) -> Result<Self> {
        gather(self, &mut |address| {
            Ok((address.to_owned(), find(address)?))
        })
    }
}

pub fn gather(top: &Sources, find: &mut Finder<'_>) -> Result<Sources> {
    let mut gatherer = Gatherer {
        find,
        sources: top.only(|_, height| height == Layer::TOP).iter().collect(),
        open: Vec::new(),
        finished: HashMap::new(),
        addresses: HashMap::new(),
    };
    if let Some(manifest) = manifest_at(TOP, top)? {
        gatherer
            .addresses
            .insert(manifest.name.clone(), TOP.to_owned());
        gatherer.follow(TOP, &manifest)?;
    }
    Ok(gatherer.sources)
}

struct Gatherer<'a, 'f> {
    find: &'a mut Finder<'f>,
    sources: Sources,
    /// The address and the name of each project whose `uses` is being followed, outermost first.
    open: Vec<(String, String)>,
    /// By address: the names of a layer and of all beneath it.
    finished: HashMap<String, BTreeSet<String>>,
    /// By name.
    addresses: HashMap<String, String>,
}

impl Gatherer<'_, '_> {
    /// Adds the layers that a manifest lists. Gives their names, and those of all beneath them.
    fn follow(&mut self, address: &str, manifest: &Manifest) -> Result<BTreeSet<String>> {
        self.open.push((address.to_owned(), manifest.name.clone()));
        let mut names = BTreeSet::new();
        for (index, written) in manifest.uses.iter().enumerate() {
            let entry = manifest.location.key("uses").index(index);
            names.extend(self.add(&address_of(written, address), &entry)?);
        }
        self.open.pop();
        Ok(names)
    }

    /// Adds one layer over all that it uses, unless it is there already. Gives the names of these.
    fn add(&mut self, address: &str, entry: &JsonLocation) -> Result<BTreeSet<String>> {
        if let Some(names) = self.known(address, entry)? {
            return Ok(names);
        }
        let (address, files) = (self.find)(address).map_err(|error| used_at(error, entry))?;
        if let Some(names) = self.known(&address, entry)? {
            return Ok(names);
        }
        let manifest = manifest_at(&address, &files)?.unwrap_or_else(|| Manifest {
            name: address.rsplit('/').next().unwrap_or_default().to_owned(),
            ..Manifest::default()
        });
        self.claim_name(&manifest.name, &address, entry)?;
        let mut names = self.follow(&address, &manifest)?;
        let layer = Layer {
            name: manifest.name.clone(),
            folder: is_folder(&address).then(|| from_root(&address).to_owned()),
            height: Layer::GROUND + 1 + self.finished.len(),
            uses: names.clone(),
        };
        self.sources.add_layer(layer, &files);
        names.insert(manifest.name);
        self.finished.insert(address, names.clone());
        Ok(names)
    }

    /// The names that `add` has given for an address. It fails for one that is still being followed.
    fn known(&self, address: &str, entry: &JsonLocation) -> Result<Option<BTreeSet<String>>> {
        let Some(start) = self.open.iter().position(|(open, _)| open == address) else {
            return Ok(self.finished.get(address).cloned());
        };
        let circle = self.open[start..].iter().chain([&self.open[start]]);
        let names: Vec<&str> = circle.map(|(_, name)| name.as_str()).collect();
        let message = format!("the layers form a circle: {}", names.join(" -> "));
        let finding = entry.error("layer.circle", message);
        Err(finding
            .hint("move what they share into a layer that both use")
            .into())
    }

    fn claim_name(
        &mut self,
        name: &str,
        address: &str,
        entry: &JsonLocation,
    ) -> Result<(), Diagnostic> {
        if self.addresses.len() > MOST_LAYERS {
            let message = format!("the project has more than the limit of {MOST_LAYERS} layers");
            return Err(entry.error("limit.layers", message));
        }
        let Some(other) = self.addresses.insert(name.to_owned(), address.to_owned()) else {
            return Ok(());
        };
        let [one, other] = [address, &other].map(|address| match address {
            TOP => "this project".to_owned(),
            _ if is_folder(address) => format!("`{address}`"),
            _ => "a shipped set".to_owned(),
        });
        let finding = entry.error(
            "id.repeated",
            format!("both {other} and {one} have the name `{name}`"),
        );
        Err(finding.hint(format!(
            "give one of them another `name` in its `{MANIFEST}`"
        )))
    }
}

fn manifest_at(address: &str, files: &Sources) -> Result<Option<Manifest>> {
    let mut findings = Findings::default();
    let shown = format!("{address}/{MANIFEST}");
    let manifest = Manifest::read(files, from_root(&shown), &mut findings);
    if findings.errors() > 0 {
        return Err(Error::invalid(findings.sorted()));
    }
    Ok(manifest)
}

fn used_at(error: Error, entry: &JsonLocation) -> Error {
    match entry.place() {
        Some(place) => error.via("in the layer that is used here", &place),
        None => error,
    }
}

pub fn is_folder(address: &str) -> bool {
    address.starts_with('.')
}

fn from_root(address: &str) -> &str {
    address.strip_prefix("./").unwrap_or(address)
}

/// The address that an entry of `uses` means in the project at the address `user`.
fn address_of(written: &str, user: &str) -> String {
    if !is_folder(written) {
        return written.to_owned();
    }
    folder_address(user.split('/').chain(written.split(['/', '\\'])))
}

/// The shortest way to write the steps from the project's root to a folder.
pub fn folder_address<'a>(steps: impl Iterator<Item = &'a str>) -> String {
    let mut parts = Vec::new();
    for step in steps {
        match step {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(step),
        }
    }
    if parts.first() != Some(&"..") {
        parts.insert(0, TOP);
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("srd5", "./addons/a", "srd5")]
    #[case("./addons/a/", ".", "./addons/a")]
    #[case("../b", "./addons/a", "./addons/b")]
    #[case(r"..\..", "./addons/a", ".")]
    #[case("../../b", "../a", "../../b")]
    #[case(".hidden", ".", "./.hidden")]
    fn an_entry_starts_at_its_own_file(
        #[case] written: &str,
        #[case] user: &str,
        #[case] meant: &str,
    ) {
        assert_eq!(super::address_of(written, user), meant);
    }
}
