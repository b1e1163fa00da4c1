//! What speaks for one site of a hop, and how much.

use crate::catalog::Site;
use crate::decode::blocks::Context;
use crate::decode::lines::Header;
use crate::decode::matching::{Link, Occurrence};
use crate::knowledge::marks::Level;
use crate::knowledge::programs::{KOPS, Program};
use crate::message::scope::{file_name_of, package_of};
use crate::message::{Severity, SiteKind, verbs};

/// A lead this large, which only the klog header gives, leaves no alternatives.
pub const DECISIVE: i32 = 90;
// What the header says of the outermost hop.
const SAME_FILE: i32 = 50;
const MAX_DISTANCE_COST: u32 = 20;
const LINES_A_POINT: u32 = 8;
const IS_LOG_CALL: i32 = 10;
const SAME_LEVEL: i32 = 10;
// Without a header.
const IS_COMMAND: i32 = 5;
const LOGGED_WITHOUT_HEADER: i32 = -20;
const PANIC_AGREES: i32 = 30;
const NOT_WRAPPABLE: i32 = -60;
// The rest of the error and of the input.
const SAME_CLOUD: i32 = 6;
const OTHER_CLOUD: i32 = -40;
const UNSHOWN_AWS: i32 = -1;
const UNSHOWN_CLOUD: i32 = -3;
const HAS_OWN_ADVICE: i32 = 2;
const SAME_DAEMON_AS_PRINTER: i32 = 12;
const IN_A_DAEMON: i32 = -3;
const OTHER_PROGRAM: i32 = -100;
const FILE_ALSO_LOGS: i32 = 4;
const TASK_NAMES_ITS_TYPE: i32 = 25;
const SDK_NAMES_ITS_CALL: i32 = 15;
const EACH_SUBCOMMAND_WORD: i32 = 12;
// Values and fields.
const VERB_MISFITS: i32 = -25;
const QUOTED_AS_EXPECTED: i32 = 10;
const SAME_FIELD_KIND: i32 = 15;
const SAME_FIELD: i32 = 20;
const OTHER_FIELD: i32 = -15;
const FIELD_SITE_WITHOUT_FIELD: i32 = -10;
// A neighbour in the chain.
const CANNOT_WRAP: i32 = -30;
const NEIGHBOUR_IN_FILE: i32 = 4;
const NEIGHBOUR_IN_PACKAGE: i32 = 3;
const NEIGHBOUR_IN_DAEMON: i32 = 6;
const CALLED_DIRECTLY: i32 = 24;
const EACH_CALL_BETWEEN: i32 = -2;

/// What the rest of the input says of one error.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub occurrence: &'a Occurrence,
    pub context: &'a Context,
    pub cloud: Option<&'static str>,
    pub program: Option<&'static Program>,
}

/// Whether klog would name this site's line: it may name any line of a call that has several.
pub fn is_logged_at(entry: Site, header: &Header) -> bool {
    file_name_of(entry.file_path()) == header.file && entry.line() == Some(header.line)
}

pub fn own_score(entry: Site, hop: usize, setting: Setting) -> i32 {
    let occurrence = setting.occurrence;
    let link = &occurrence.links[hop];
    let position = if hop == 0 {
        root_score(entry, occurrence)
    } else {
        NOT_WRAPPABLE * i32::from(entry.kind().is_some_and(|kind| !kind.is_wrappable()))
    };
    position + value_score(entry, link) + setting_score(entry, setting)
}

/// `distance` is how many calls lie between them, if `outer` reaches `inner`.
pub fn neighbour_score(outer: Site, inner: Site, distance: Option<usize>) -> i32 {
    let (outer_path, inner_path) = (outer.file_path(), inner.file_path());
    let clouds = outer.scope().cloud.zip(inner.scope().cloud);
    let nearness = match () {
        () if outer.row == inner.row => CANNOT_WRAP,
        () if outer_path == inner_path => NEIGHBOUR_IN_FILE,
        () if package_of(outer_path) == package_of(inner_path) => NEIGHBOUR_IN_PACKAGE,
        () if clouds.is_some_and(|(outer, inner)| outer != inner) => CANNOT_WRAP,
        () if outer.scope().daemon.is_some() && outer.scope().daemon == inner.scope().daemon => {
            NEIGHBOUR_IN_DAEMON
        }
        () => 0,
    };
    nearness + distance.map_or(0, |steps| CALLED_DIRECTLY + EACH_CALL_BETWEEN * steps as i32)
}

/// How well a site suits being the outermost hop.
fn root_score(entry: Site, occurrence: &Occurrence) -> i32 {
    let is_logged = matches!(entry.kind(), Some(SiteKind::Log | SiteKind::StructuredLog));
    let Some(header) = &occurrence.header else {
        let is_command = entry.file_path().starts_with("cmd/kops/");
        let is_panic = entry.kind() == Some(SiteKind::Panic);
        return IS_COMMAND * i32::from(is_command)
            + LOGGED_WITHOUT_HEADER * i32::from(is_logged)
            + PANIC_AGREES * i32::from(is_panic == occurrence.frames.is_some());
    };
    let level = match header.level {
        Level::Info => Severity::Info,
        Level::Warning => Severity::Warning,
        Level::Error => Severity::Error,
        Level::Fatal => Severity::Critical,
    };
    let distance = entry.line().map_or(u32::MAX, |line| line.abs_diff(header.line));
    let place = match () {
        () if is_logged_at(entry, header) => 2 * DECISIVE,
        () if file_name_of(entry.file_path()) == header.file => {
            SAME_FILE - (distance / LINES_A_POINT).min(MAX_DISTANCE_COST) as i32
        }
        () => 0,
    };
    place
        + IS_LOG_CALL * i32::from(is_logged)
        + SAME_LEVEL * i32::from(entry.indexed().is_some_and(|site| site.severity() == level))
}

/// How well the values suit this site's own verbs and field.
fn value_score(entry: Site, link: &Link) -> i32 {
    let suits = |(verb, value): (verbs::Verb, &String)| match (verb.letter, value.starts_with('"'))
    {
        (b'q', false) => VERB_MISFITS,
        (b'q', true) => QUOTED_AS_EXPECTED,
        (b'd', _) if value.parse::<i64>().is_err() => VERB_MISFITS,
        _ => 0,
    };
    let field = match &link.field {
        Some((path, kind)) => {
            let leaf = entry.indexed().map_or("", |site| site.field_leaf());
            let last_step = path
                .rsplit_once('[')
                .filter(|_| path.ends_with(']'))
                .map_or(path.as_str(), |(list, _)| list);
            SAME_FIELD_KIND * i32::from(entry.field_kind() == *kind)
                + if leaf.is_empty() {
                    0
                } else if last_step.ends_with(leaf) {
                    SAME_FIELD
                } else {
                    OTHER_FIELD
                }
        }
        None => FIELD_SITE_WITHOUT_FIELD * i32::from(!entry.field_kind().is_empty()),
    };
    verbs::verbs(entry.message()).zip(&link.values).map(suits).sum::<i32>() + field
}

/// Clues from the rest of the error and of the input.
fn setting_score(entry: Site, setting: Setting) -> i32 {
    let Setting { occurrence, context, cloud, program } = setting;
    let (scope, file) = (entry.scope(), file_name_of(entry.file_path()));
    let mut score = match (scope.cloud, cloud) {
        (Some(own), Some(cloud)) if own == cloud => SAME_CLOUD,
        (Some(_), Some(_)) => OTHER_CLOUD,
        (Some("aws"), None) => UNSHOWN_AWS,
        (Some(_), None) => UNSHOWN_CLOUD,
        (None, _) => 0,
    };
    score += HAS_OWN_ADVICE * i32::from(entry.is_documented_here());
    let printer = program.map(|program| program.name.as_str());
    score += match scope.daemon {
        _ if entry.program() != KOPS && Some(entry.program()) != printer => OTHER_PROGRAM,
        _ if entry.program() != KOPS => -OTHER_PROGRAM,
        Some(_) if scope.daemon == printer => SAME_DAEMON_AS_PRINTER,
        Some(_) => IN_A_DAEMON,
        None => 0,
    };
    score += FILE_ALSO_LOGS * i32::from(context.logged_files.iter().any(|logged| logged == file));
    if let Some((owner, _)) = entry.function().split_once('.') {
        let names_task = [format!("task \"{owner}/"), format!("task {owner}/")]
            .iter()
            .any(|mark| occurrence.text.contains(mark));
        score += TASK_NAMES_ITS_TYPE * i32::from(names_task);
    }
    // SDK errors name their operation, which is the method that the site called.
    let call = entry.indexed().map_or("", |site| site.failing_call());
    let is_named = |method: &str| {
        method.len() > 6
            && method.starts_with(char::is_uppercase)
            && occurrence.text.contains(&format!(": {method},"))
    };
    score += SDK_NAMES_ITS_CALL * i32::from(call.split(['.', '(']).any(is_named));
    if entry.file_path().starts_with("cmd/kops/") {
        let stem = file.replace(['_', '-'], "");
        let agreeing = (1..=context.subcommand.len()).take_while(|words| {
            stem.starts_with(
                context.subcommand[..*words].concat().replace('-', "").trim_end_matches('s'),
            )
        });
        score += EACH_SUBCOMMAND_WORD * agreeing.count() as i32;
    }
    score
}
