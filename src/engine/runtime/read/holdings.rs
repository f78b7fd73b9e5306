//! From a build to all that it brings: grants, slots and effects, level by level.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::reader::Reader;
use crate::diagnostic::Result;
use crate::engine::framework::{Bundle, Framework, Preset, Tier};
use crate::engine::runtime::cache::Dependency;
use crate::engine::runtime::rulebook::Rulebook;
use crate::engine::state::{Build, Carrier, Held, Holdings, NOW, Record, Slot, Store};
use crate::value::{Element, Value};

impl Reader<'_> {
    pub fn holdings(&mut self, element: usize) -> Result<Arc<Holdings>> {
        self.depend(Dependency::Holdings(element));
        if let Some(known) = self.cache.holdings.get(&element) {
            return Ok(known.clone());
        }
        let holdings = Arc::new(self.holdings_with(element, &self.store.record(element).build)?);
        self.cache.holdings.insert(element, holdings.clone());
        Ok(holdings)
    }

    /// What an element would hold with another build. It goes through the levels in order, and
    /// within a level depth first, so that what a preset grants comes right after it.
    pub fn holdings_with(&mut self, element: usize, build: &Build) -> Result<Holdings> {
        let mut walk = Walk::new(self.rules, self.store, self.store.record(element), build);
        while let Some((level, mut tasks)) = walk.waiting.pop_first() {
            tasks.reverse();
            while let Some(task) = tasks.pop() {
                self.meter.charge(2 + task.under.len() / 16)?;
                tasks.extend(walk.run(task, level).into_iter().rev());
            }
        }
        let mut holdings = walk.holdings;
        holdings.is_fed = self.fed_modifiers(element, &holdings.carriers);
        holdings.held.shrink_to_fit();
        holdings.carriers.shrink_to_fit();
        holdings.slots.shrink_to_fit();
        Ok(holdings)
    }
}

struct Task<'a> {
    work: Work<'a>,
    /// The path of what led to it; for a bundle, its own.
    under: Arc<str>,
    /// The class whose levels count for it, by its index; without one, all levels do.
    class: Option<usize>,
}

enum Work<'a> {
    Hold(&'a Record, How),
    /// A bundle, and the element that it comes with.
    Open(&'a Arc<Bundle>, &'a Element),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum How {
    Granted,
    Picked { into: Option<usize> },
    Listed,
}

struct Walk<'a> {
    rules: &'a Rulebook,
    store: &'a Store,
    framework: &'a Framework,
    build: &'a Build,
    /// By class: the steps taken in it.
    class_steps: HashMap<usize, Vec<usize>>,
    /// By level, so that what comes in several ways comes at the earliest.
    waiting: BTreeMap<usize, Vec<Task<'a>>>,
    seen: HashSet<(usize, Option<usize>)>,
    /// How often a repeatable preset has had each path.
    repeats: HashMap<String, usize>,
    holdings: Holdings,
}

impl<'a> Walk<'a> {
    fn new(rules: &'a Rulebook, store: &'a Store, holder: &'a Record, build: &'a Build) -> Self {
        let mut walk = Self {
            rules,
            store,
            framework: &rules.frameworks[holder.framework],
            build,
            class_steps: HashMap::default(),
            waiting: BTreeMap::new(),
            seen: HashSet::default(),
            repeats: HashMap::default(),
            holdings: Holdings::default(),
        };
        walk.begin_at(
            0,
            Work::Open(&walk.framework.bundle, &holder.element),
            "".into(),
        );
        walk.begin_with_classes();
        for (key, _) in walk.framework.lists.iter().filter(|(_, list)| list.effects) {
            let under: Arc<str> = key.as_str().into();
            for entry in holder.value(key).elements() {
                let work = Work::Hold(store.record(entry.index()), How::Listed);
                walk.begin_at(NOW, work, under.clone());
            }
        }
        walk
    }

    /// Counts the levels in each class, which is held from its first level on.
    fn begin_with_classes(&mut self) {
        let levels = self.framework.levels.as_ref();
        let Some((key, _)) = levels.and_then(|levels| levels.class()) else {
            return;
        };
        for (step, level) in self.build.steps.iter().zip(1..) {
            let Some(class) = step.get(key).and_then(Value::as_element) else {
                continue;
            };
            self.class_steps
                .entry(class.index())
                .or_default()
                .push(level);
            let classes = &mut self.holdings.classes;
            if let Some((_, levels)) = classes.iter_mut().find(|(known, _)| known == class) {
                *levels += 1;
            } else {
                classes.push((class.clone(), 1));
                let work = Work::Hold(self.store.record(class.index()), How::Granted);
                self.begin_at(level, work, "levels".into());
            }
        }
    }

    fn begin_at(&mut self, level: usize, work: Work<'a>, under: Arc<str>) {
        let class = None;
        self.wait(level, Task { work, under, class });
    }

    fn wait(&mut self, level: usize, task: Task<'a>) {
        self.waiting.entry(level).or_default().push(task);
    }

    /// Gives what follows at the same level, and leaves the rest waiting.
    fn run(&mut self, task: Task<'a>, level: usize) -> Vec<Task<'a>> {
        let Task { work, under, class } = task;
        let following = match work {
            Work::Hold(record, how) => self.hold(record, how, under, class, level),
            Work::Open(bundle, element) => self.open(bundle, element, under, class, level),
        };
        let mut now = Vec::new();
        for (comes, task) in following {
            if comes <= level {
                now.push(task)
            } else {
                self.wait(comes, task)
            }
        }
        now
    }

    fn hold(
        &mut self,
        record: &'a Record,
        how: How,
        under: Arc<str>,
        class: Option<usize>,
        level: usize,
    ) -> Vec<(usize, Task<'a>)> {
        let element = &record.element;
        let framework = &self.rules.frameworks[record.framework];
        let preset = framework.preset(element.id());
        let repeats = how == How::Listed || preset.is_some_and(|preset| preset.repeatable);
        let into = if let How::Picked { into } = how {
            into
        } else {
            None
        };
        let counts = repeats || self.seen.insert((element.index(), into));
        if how != How::Listed {
            let is_pick = how != How::Granted;
            self.holdings.held.push(Held {
                element: element.clone(),
                level,
                under: under.clone(),
                is_pick,
                into,
                counts,
            });
        }
        if !counts || into.is_some() {
            return Vec::new();
        }
        if !framework.effects.is_empty() || !framework.on.is_empty() {
            self.holdings.carriers.push(Carrier {
                element: element.clone(),
                under: under.clone(),
                bundle: None,
            });
        }
        let Some(Preset { id, bundles, .. }) = preset.filter(|preset| !preset.bundles.is_empty())
        else {
            return Vec::new();
        };
        // What is held once needs no longer path, so its picks stay while anything grants it.
        let path = if repeats {
            self.repeated_path(joined(&under, id))
        } else {
            id.clone()
        };
        let class = Some(element.index())
            .filter(|own| self.class_steps.contains_key(own))
            .or(class);
        let task = |(tier, bundle): &'a (Tier, Arc<Bundle>)| {
            let comes = self.level_of(*tier, element, class)?;
            Some((
                comes,
                Task {
                    work: Work::Open(bundle, element),
                    under: tier.path(&path).into(),
                    class,
                },
            ))
        };
        bundles.iter().filter_map(task).collect()
    }

    fn repeated_path(&mut self, path: String) -> String {
        let times = self.repeats.entry(path.clone()).or_default();
        *times += 1;
        if *times == 1 {
            path
        } else {
            format!("{path}#{times}")
        }
    }

    /// The step at which a tier of a preset comes, if it has come.
    fn level_of(&self, tier: Tier, preset: &Element, class: Option<usize>) -> Option<usize> {
        let first_step = || self.class_steps.get(&preset.index())?.first().copied();
        match (tier, class) {
            (Tier::Always, _) => Some(0),
            (Tier::First, _) => first_step().filter(|step| *step == 1),
            (Tier::Later, _) => first_step().filter(|step| *step > 1),
            (Tier::Level(level), Some(class)) => {
                self.class_steps.get(&class)?.get(level - 1).copied()
            }
            (Tier::Level(level), None) => (level <= self.build.steps.len()).then_some(level),
        }
    }

    fn open(
        &mut self,
        bundle: &'a Arc<Bundle>,
        element: &'a Element,
        path: Arc<str>,
        class: Option<usize>,
        level: usize,
    ) -> Vec<(usize, Task<'a>)> {
        if bundle.acts_on_holder() {
            self.holdings.carriers.push(Carrier {
                element: element.clone(),
                under: path.clone(),
                bundle: Some(bundle.clone()),
            });
        }
        let store = self.store;
        let granted = bundle
            .granted()
            .filter_map(|(framework, id)| store.find(framework, id));
        let granted = granted.map(|record| Task {
            work: Work::Hold(record, How::Granted),
            under: path.clone(),
            class,
        });
        let mut following: Vec<_> = granted.map(|task| (level, task)).collect();
        for (position, (name, choice)) in bundle.choices.iter().enumerate() {
            let path = Arc::<str>::from(joined(&path, name));
            let level = if choice.ongoing { NOW } else { level };
            let how = How::Picked {
                into: choice
                    .into
                    .as_ref()
                    .and_then(|key| self.framework.lists.get_index_of(key)),
            };
            for pick in self.build.picks(&path) {
                let work = Work::Hold(store.record(pick.index()), how);
                let under = path.clone();
                following.push((level, Task { work, under, class }));
            }
            self.holdings.slots.push(Slot {
                path,
                level,
                bundle: bundle.clone(),
                position,
            });
        }
        following
    }
}

fn joined(path: &str, name: &str) -> String {
    if path.is_empty() {
        name.to_owned()
    } else {
        format!("{path}/{name}")
    }
}
