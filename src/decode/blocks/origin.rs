//! What a source's name says: its program, its machine, and whether it is a log at all.

use crate::knowledge::marks::MARKS;
use crate::knowledge::programs::{KUBECTL, OTHER, Program};
use crate::knowledge::wildcard;

/// The default is a paste.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// As the user would open it.
    pub file: Option<String>,
    pub program: Option<&'static Program>,
    /// The user named the program.
    pub is_told: bool,
    pub node: Option<String>,
    pub pod: Option<String>,
    /// It repeats lines that are also in a log of their own.
    pub is_copy: bool,
    /// It lies among a machine's logs, though the machine may have no name.
    pub is_on_machine: bool,
    /// It may hold resources, but no log.
    pub is_data: bool,
    /// The dump ran `kubectl logs` for it, which fails on most nodes.
    pub is_fetched: bool,
}

impl Origin {
    pub fn of_file(name: &str) -> Self {
        let mut steps: Vec<&str> = name.split(['/', '\\']).collect();
        let stem = stem_of(steps.pop().unwrap_or_default());
        let pod = pod_of(&steps, stem);
        // A dump flattens `aws-routed-eni/ipamd.log` with an underscore.
        let of_name = || Program::of_file(stem.rsplit('_').next()?).or(Program::of_pod(stem));
        let own = pod.map_or_else(
            || Self { program: of_name(), ..Self::default() },
            |pod| Self::of_pod(pod, stem),
        );
        let folders = steps
            .iter()
            .rposition(|step| *step == "log")
            .map_or(&steps[..], |log| steps[..log].strip_suffix(&["var"]).unwrap_or(&steps[..log]));
        let (is_journal, is_in_var_log) = (MARKS.journals.has(stem), folders.len() < steps.len());
        let is_daemons = is_journal || own.program.is_some_and(|program| !program.is(KUBECTL));
        let machine = folders.last().copied().filter(|name| is_machine(name));
        let node = machine.filter(|_| is_in_var_log || (pod.is_none() && is_daemons));
        Self {
            file: Some(name.into()),
            node: node.map(String::from).or(own.node),
            is_copy: is_journal || own.is_copy,
            is_on_machine: is_in_var_log || is_journal || machine.is_some(),
            is_data: name.ends_with(".yaml") || name.ends_with(".yml"),
            is_fetched: machine.is_some() && MARKS.fetched_logs.has(stem),
            ..own
        }
    }

    pub fn of_pod(pod: &str, container: &str) -> Self {
        // A static pod's log is also a file of its node, after which the pod is named.
        let host = ["-i-0", "-ip-"].iter().find_map(|mark| Some(&pod[pod.find(mark)? + 1..]));
        Self {
            program: Program::of_pod(pod).or(Program::of_pod(container)).or(Program::named(OTHER)),
            node: host.map(String::from),
            pod: Some(pod.into()),
            is_copy: host.is_some(),
            ..Self::default()
        }
    }

    pub fn told(self, program: Option<&'static Program>) -> Self {
        Self { is_told: program.is_some(), program: program.or(self.program), ..self }
    }

    pub fn folder(&self) -> &str {
        self.file.as_deref().and_then(|file| file.rsplit_once(['/', '\\'])).map_or("", |it| it.0)
    }

    /// Its file's name without what a rotation adds.
    pub fn stem(&self) -> &str {
        let file = self.file.as_deref().and_then(|file| file.rsplit(['/', '\\']).next());
        // kubelet numbers the runs of a container.
        stem_of(file.unwrap_or_default()).trim_matches(|c: char| c.is_ascii_digit())
    }

    /// What its log goes on in after a rotation or a restart.
    pub fn owner(&self) -> &str {
        let is_shared = self.program.is_some() || self.is_copy;
        let file = if is_shared { self.folder() } else { self.file.as_deref().unwrap_or_default() };
        self.node.as_deref().or(self.pod.as_deref()).unwrap_or(file)
    }

    /// Whether a file that was found in a folder or an archive may hold a log or a state.
    pub fn is_worth_reading(path: &str) -> bool {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        match name.strip_suffix(".yaml").or(name.strip_suffix(".json")) {
            Some(kind) if path.split(['/', '\\']).any(|step| step == "cluster-info") => {
                MARKS.resources_with_states.has(kind)
            }
            _ => !MARKS.not_logs.iter().any(|pattern| wildcard::fits(pattern, name)),
        }
    }
}

/// `kubelet` for `kubelet.log.2.gz` and `kubelet.previous.log`, `messages` for `messages-20260102`.
fn stem_of(file: &str) -> &str {
    let end = [".previous", ".log", ".txt", ".gz"].iter().filter_map(|end| file.find(end)).min();
    let stem = &file[..end.unwrap_or(file.len())];
    let is_turn = |turn: &str| turn.parse::<u32>().is_ok();
    stem.rsplit_once(['.', '-']).filter(|(_, turn)| is_turn(turn)).map_or(stem, |it| it.0)
}

fn pod_of<'a>(folders: &[&'a str], stem: &'a str) -> Option<&'a str> {
    match *folders {
        [.., "log", "containers"] => stem.split('_').next(),
        [.., "pods", pod, _] if pod.contains('_') => pod.split('_').nth(1),
        [.., "cluster-info", _, pod] | [.., "kube-system", pod] => Some(pod),
        // `kubectl cluster-info dump` gives every pod's log this name.
        [.., pod] if stem == "logs" && pod.contains('-') => Some(pod),
        _ => None,
    }
}

/// A dump names a node's folder by its instance, its address or its host name.
fn is_machine(folder: &str) -> bool {
    let has_number = folder.contains(|c: char| c.is_ascii_digit());
    let is_address = folder.parse::<std::net::IpAddr>().is_ok();
    is_address
        || (has_number && (folder.starts_with("i-") || folder.starts_with("ip-")))
        || MARKS.machine_words.is_in(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_program_and_node_from_the_layouts_that_people_have() {
        for (name, program, node) in [
            ("dump/i-0a1/kubelet.log", "kubelet", "i-0a1"),
            ("dump.tar.gz/10.0.0.7/kube-apiserver.log.2.gz", "kube-apiserver", "10.0.0.7"),
            (
                "worker-3/var/log/containers/coredns-x_kube-system_coredns-1f.log",
                "coredns",
                "worker-3",
            ),
            ("var/log/pods/kube-system_cilium-x_1f/cilium-agent/0.log", "cilium", ""),
            ("cluster-info/kube-system/kube-proxy-i-0a1/logs.txt", "kube-proxy", "i-0a1"),
            ("cluster-info/shop/web-1/web.previous.log", "other", ""),
            ("dump/i-0a1/aws-routed-eni_ipamd.log", "aws-node", "i-0a1"),
            ("ip-10-0-0-7/messages-20260102", "", "ip-10-0-0-7"),
            ("build-42/run.log", "", ""),
        ] {
            let origin = Origin::of_file(name);
            let found = origin.program.map_or("", |program| &program.name);
            assert_eq!((found, origin.node.as_deref().unwrap_or("")), (program, node), "{name}");
        }
    }
}
