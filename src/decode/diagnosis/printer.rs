//! Which program printed an error: by its source's name, its prefix, its header and its hops.

use crate::catalog::{Printer, Site};
use crate::decode::blocks::Context;
use crate::decode::lines::Shape;
use crate::decode::matching::{Link, Matcher, Occurrence};
use crate::history;
use crate::knowledge::marks::MARKS;
use crate::knowledge::programs::{KOPS, OTHER, Program};
use crate::message::SiteKind;
use crate::message::scope::{Scope, file_name_of};
use crate::message::strength::Strength;

pub struct Evidence<'a> {
    pub matcher: &'a Matcher,
    pub found: &'a Occurrence,
    pub context: &'a Context,
}

impl Evidence<'_> {
    fn sites(&self, link: &Link) -> Vec<Site<'_>> {
        self.matcher
            .rows_of(&link.matched)
            .iter()
            .map(|row| self.matcher.catalog.site(*row))
            .collect()
    }

    /// Those that kops's source has.
    fn exact(&self) -> impl Iterator<Item = &Link> {
        let is_kops = |link: &Link| self.sites(link).iter().any(|site| site.program() == KOPS);
        self.found.links.iter().filter(move |link| link.is_exact && is_kops(link))
    }

    fn logger(&self) -> Option<&str> {
        self.found
            .header
            .as_ref()
            .map(|header| header.file.as_str())
            .filter(|file| !file.is_empty())
    }

    /// No other program would print the same by chance.
    fn is_proven(&self) -> bool {
        let logs_it = |link: &Link| {
            self.sites(link).iter().any(|it| Some(file_name_of(it.file_path())) == self.logger())
        };
        self.exact().filter(|link| link.strength > Strength::Weak).count() > 1
            || self.exact().any(|link| {
                (link.strength == Strength::Strong && link.is_anchored) || logs_it(link)
            })
            || self.found.frames.as_ref().is_some_and(|frames| !frames.is_empty())
    }

    fn has_foreign_logger(&self) -> bool {
        let is_indexed = |file| {
            let index = self.matcher.catalog.index();
            index.is_some_and(|index| index.sites().any(|it| file_name_of(it.file_path()) == file))
        };
        self.logger().is_some_and(|file| {
            !MARKS.library_files.has(file) && !history::logs_from(file) && !is_indexed(file)
        })
    }

    pub fn printer(&self) -> Printer {
        let Self { found, context, .. } = self;
        let opens_as_kops = || {
            let root = self
                .exact()
                .next()
                .filter(|root| root.is_anchored && root.strength > Strength::Weak);
            root.is_some()
                && !self.has_foreign_logger()
                && (found.header.is_none() || found.shown.is_none())
        };
        if let Some(named) = context.named_program(found.unit).filter(|it| !it.is(OTHER)) {
            let guest = named.guests().find(|it| {
                Some(*it) == found.shown
                    || (it.is_built_from_kops()
                        && !named.is_built_from_kops()
                        && (self.is_proven() || opens_as_kops()))
            });
            return Printer::Known(guest.unwrap_or(named));
        }
        let has_kops_header = || {
            found
                .header
                .as_ref()
                .is_some_and(|it| history::has_log_call(&it.file, it.line, &found.text))
        };
        let inherited = self.inherited();
        let is_elsewhere =
            found.header.is_some() && inherited.is_some_and(|it| !it.may_log_for_kops());
        if self.is_proven() || (!is_elsewhere && (opens_as_kops() || has_kops_header())) {
            let shown = found.shown.into_iter().chain(inherited).find(|it| it.is_built_from_kops());
            return shown
                .or_else(|| self.kops_program())
                .map_or(Printer::BuiltFromKops, Printer::Known);
        }
        match found.shown.or(inherited).or(context.named_program(found.unit)) {
            Some(program) => Printer::Known(program),
            None if self.has_foreign_logger() => Printer::SomeDaemon,
            None if found.header.is_some()
                && self.logger().is_none()
                && self.exact().next().is_none() =>
            {
                Printer::SomeDaemon
            }
            None => Printer::Unknown,
        }
    }

    /// The one program that the rest of the source shows.
    fn inherited(&self) -> Option<&'static Program> {
        let shown = &self.context.programs;
        let is_guest =
            |it: &Program| shown.iter().any(|host| host.guests().any(|guest| guest == it));
        let mut hosts = shown.iter().copied().filter(|program| !is_guest(program));
        let kops = Program::named(KOPS)
            .filter(|_| self.found.shape == Shape::Failure && !self.context.command.is_empty());
        kops.or(hosts.next().filter(|_| hosts.next().is_none()))
    }

    /// By where its messages stand in kops's source.
    fn kops_program(&self) -> Option<&'static Program> {
        let is_last_word = self.found.shape == Shape::Failure
            && self.found.header.is_none()
            && self.found.frames.is_none();
        let least = if is_last_word { Strength::Strong } else { Strength::Medium };
        let scopes = |link: &Link| Vec::from_iter(self.sites(link).into_iter().map(Site::scope));
        // The API server words a field error with no detail just as kops does.
        let is_own = |link: &Link| self.sites(link)[0].kind() != Some(SiteKind::BareField);
        let shown_by = |scopes: Vec<Scope>| {
            let is_command_line =
                |it: &Scope| it.subsystem.is_some_and(|it| MARKS.command_line_subsystems.has(it));
            let daemon =
                scopes[0].daemon.filter(|it| scopes.iter().all(|own| own.daemon == Some(it)));
            daemon.or(scopes.iter().all(is_command_line).then_some(KOPS))
        };
        // The outermost decides: the command line runs some of its daemons' code too.
        let telling = self.exact().filter(|link| link.strength >= least && is_own(link));
        Program::named(telling.map(scopes).find_map(shown_by).or(is_last_word.then_some(KOPS))?)
    }

    /// Whether its hops can be what `printer` wrote.
    pub fn holds_for(&self, printer: Printer) -> bool {
        let is_in = |program: &str| {
            let is_own = |link: &Link| {
                self.sites(link).iter().any(|it| it.program() == program || it.is_teams())
            };
            self.found.links.iter().any(is_own)
        };
        match printer {
            Printer::Known(program) if !program.is_built_from_kops() => {
                self.is_proven() || is_in(&program.name)
            }
            Printer::SomeDaemon => self.exact().count() > 1 || is_in(OTHER),
            _ => true,
        }
    }
}
