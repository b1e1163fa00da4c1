//! From an option that a component refuses to the field of the spec that sets it.

use std::sync::LazyLock;

use serde::Deserialize;

use super::signs::Signs;
use super::typed::Typed;
use crate::catalog::Printer;
use crate::decode::diagnosis::fix::candidate::{Basis, Candidate};
use crate::decode::diagnosis::fix::situation::Situation;
use crate::history::{Release, Releases, vocabulary};
use crate::knowledge::programs::{KOPS, OTHER, Program};
use crate::knowledge::wording;
use crate::text::listed;

static COMPONENTS: LazyLock<Vec<Component>> = crate::knowledge::asset!("components.json");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Component {
    program: String,
    /// Its name in the history.
    binary: String,
    /// Flags that kops passes, or has passed, without a field for them.
    own_flags: Vec<String>,
}

impl Component {
    fn fields(&self, flag: &str) -> Vec<(&'static str, Releases)> {
        vocabulary::component_flag(&self.binary, flag)
    }

    fn takes(&self, flag: &str) -> bool {
        !self.fields(flag).is_empty() || self.own_flags.iter().any(|own| own == flag)
    }
}

pub fn candidate(situation: Situation, signs: &Signs) -> Option<Candidate> {
    let flag = || signs.get("flag").or(signs.get("go-flag"));
    // The wording, the option, and the flag that carries it.
    let (name, option, flag) = (signs.get("gate-unknown"))
        .map(|gate| ("component-gate", gate, "feature-gates"))
        .or(signs.get("gate-locked").map(|gate| ("component-gate-locked", gate, "feature-gates")))
        .or(signs.get("admission-plugin").map(|it| ("component-plugin", it, plugin_list(signs))))
        .or_else(|| flag().map(|flag| ("component-flag", flag, flag)))?;
    let suspects = suspects(situation, signs, flag);
    let program = match suspects[..] {
        [] => return None,
        [only] => Program::named(&only.program)?,
        _ => Program::named(OTHER)?,
    };
    let fields: Vec<_> = suspects.iter().flat_map(|it| it.fields(flag)).collect();
    let having: Releases = fields.iter().map(|(_, having)| *having).collect();
    let dropped = having.gone_since();
    let is_settable = situation.releases().is_none_or(|yours| !(yours & having).is_empty());
    let name = match () {
        () if !fields.is_empty() && is_settable => name,
        () if option == flag => "component-flag-without-field",
        () => return None,
    };
    let mut candidate = Candidate::of_wording(name, [("option", option.into())]);
    if let Some(dropped) = dropped.filter(|_| is_settable) {
        let steps =
            wording::of("component-field-dropped").steps_with("release", &dropped.to_string());
        candidate.fix.steps.splice(1..2, steps);
    }
    let applying = if program.is_control_plane { "roll-control-plane" } else { "roll-nodes" };
    candidate.fix.steps.extend(wording::of(applying).steps.iter().cloned());
    candidate.splice("fields", &labelled(&fields, situation));
    let unnamed = &wording::of("component-unnamed").title;
    candidate.splice("component", if program.is(OTHER) { unnamed } else { &program.name });
    candidate.splice("section", program.spec_field.as_deref().unwrap_or("spec"));
    (candidate.basis, candidate.is_dated) = (Basis::Specific, false);
    candidate.program = Some(program);
    Some(candidate)
}

fn plugin_list(signs: &Signs) -> &'static str {
    match signs.get("admission-list") {
        Some("enable") => "enable-admission-plugins",
        Some(_) => "disable-admission-plugins",
        None => "admission-control",
    }
}

/// The component that printed it, or else each that takes the flag.
fn suspects(situation: Situation, signs: &Signs, flag: &str) -> Vec<&'static Component> {
    let named = |name: &str| Vec::from_iter(COMPONENTS.iter().find(|it| it.program == name));
    let taking = || COMPONENTS.iter().filter(|it| it.takes(flag)).collect();
    if let Some(name) = signs.get("component") {
        return named(name);
    }
    let is_flag = signs.has("flag") || signs.has("go-flag");
    match situation.error.printer {
        Printer::Known(program) if program.is(OTHER) => Vec::new(),
        Printer::Known(program) if !program.is(KOPS) => named(&program.name),
        Printer::SomeDaemon => taking(),
        _ if !is_flag => taking(),
        _ if Typed::before(situation).is_some() || may_be_meant_for_kops(flag, signs) => Vec::new(),
        _ => taking(),
    }
}

/// People also try flags on kops that it never had, and that a component would not refuse.
fn may_be_meant_for_kops(flag: &str, signs: &Signs) -> bool {
    !flag.contains('-')
        || signs.has("go-flag")
        || signs.has("flag-that-components-keep")
        || !vocabulary::commands_with_flag(&format!("--{flag}")).is_empty()
}

/// Those of the user's release, or else of the last release that had any.
fn labelled(fields: &[(&str, Releases)], situation: Situation) -> String {
    let last = fields.iter().filter_map(|(_, having)| having.last()).max();
    let yours = situation.releases().unwrap_or(last.unwrap_or(Release::newest()).into());
    let current = fields.iter().filter(|(_, having)| !(*having & yours).is_empty());
    listed(&Vec::from_iter(current.map(|(path, _)| format!("`{path}`"))))
}
